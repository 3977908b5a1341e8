// The wide hierarchy on the CPU, whose SIMD lanes test a node's eight boxes at once.
#include "kernels/raytracer/pass.h"
#include "kernels/raytracer/probe.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::raytracer {
namespace {

constexpr unsigned kRun = 64;

KS_WIDE_SIMD void trace_run(const Pass& pass, unsigned first) {
  for (unsigned job = first; job < std::min(first + kRun, pass.jobs()); ++job)
    pass.trace_pixel(pass.scene.wide_bvh, job);
}

KS_WIDE_SIMD void cast_run(const WideBvhView& bvh, std::span<const Ray> rays, Hit* hits) {
  for (const Ray& ray : rays) *hits++ = bvh.traverse(ray, kFar, false);
}

}  // namespace

void trace_on_cpu(const Pass& pass) {
  const NamedLaunch named("trace");
#pragma omp parallel for schedule(dynamic)
  for (unsigned first = 0; first < pass.jobs(); first += kRun) trace_run(pass, first);
}

void cast_on_cpu(const WideBvhView& bvh, std::span<const Ray> rays, Hit* hits) {
  const NamedLaunch named("cast rays");
#pragma omp parallel for schedule(dynamic, 16)
  for (std::size_t first = 0; first < rays.size(); first += kRun)
    cast_run(bvh, rays.subspan(first, std::min<std::size_t>(kRun, rays.size() - first)), hits + first);
}

}  // namespace kernelscope::raytracer
