// The tuned path tracer: persistent warps that regenerate their paths, in the hierarchy of wide_bvh.h.
//
// Paths differ widely in length, and so do rays. In the simple kernel a warp waits for its longest ray, and then for
// its longest path. Here all lanes share one traversal loop, whether their ray is a shadow ray or the bounce that
// follows it. When few are still tracing, those pause while the others shade their hits, start their next sample, or
// claim a new pixel from a global counter. A pixel's samples stay in one lane and in order, so the result does not
// depend on who claimed what. The lanes that still stand idle in each part bound it, not memory.
#include <algorithm>

#include "kernels/raytracer/pass.h"
#include "kernels/runtime/memory.h"
#include "kernels/runtime/trace.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::raytracer {
namespace {

constexpr int kThreads = 128;
constexpr int kBlocksPerMultiprocessor = 5;
/// With no more lanes than this tracing, the others have waited long enough.
constexpr int kFewTracing = 8;

__device__ unsigned lanes_where(bool condition) { return __ballot_sync(kAllLanes, static_cast<int>(condition)); }

/// Gives consecutive jobs to the `asking` lanes with one atomic. The whole warp calls it.
__device__ unsigned claim_job(unsigned asking, unsigned* next_job) {
  const unsigned lane = threadIdx.x % kWarpSize;
  unsigned first = 0;
  if (lane == 0) first = atomicAdd(next_job, __popc(asking));
  return __shfl_sync(kAllLanes, first, 0) + __popc(asking & ((1U << lane) - 1));
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor) trace_kernel(Pass pass, unsigned* next_job) {
  Pixel pixel;
  Vec3f sum;
  int sample = 0;
  Path path;
  Vec3f unless_blocked;
  WideTraversal traversal({}, 0, false);
  WideTraversal::Stack stack;
  bool has_pixel = false;
  bool goes_on = false;  // the path has a ray to trace, or a hit to shade
  bool is_tracing = false;
  bool is_retired = false;

  // Retired lanes stay in the loop, so that the votes are the whole warp's and bring it together.
  while (lanes_where(is_retired) != kAllLanes) {
    Shadow shadow;
    if (!is_tracing && goes_on) goes_on = path.bounce(pass.scene, pass.rules, traversal.hit(), shadow);
    const bool has_ended = !is_tracing && !goes_on && !shadow.matters();
    if (has_ended && has_pixel) {
      sum += path.radiance();
      has_pixel = ++sample < pass.samples;
      if (!has_pixel) pass.record(pixel, sum);
    }

    const bool needs_pixel = !has_pixel && !is_retired;
    if (const unsigned asking = lanes_where(needs_pixel); asking != 0) {
      const unsigned job = claim_job(asking, next_job);
      if (needs_pixel) {
        pixel = pass.pixel_of(job);
        is_retired = job >= pass.jobs();
        has_pixel = !is_retired && pass.contains(pixel);
        sum = {};
        sample = 0;
      }
    }
    if (has_ended && has_pixel) {
      path = pass.start_path(pixel, sample);
      goes_on = true;
    }
    if (!is_tracing && has_pixel) {
      traversal = WideTraversal(shadow.matters() ? shadow.ray : path.ray(), shadow.matters() ? shadow.reach : kFar,
                                shadow.matters());
      unless_blocked = shadow.light;
      is_tracing = true;
    }

    do {
      if (is_tracing)
        is_tracing = traversal.step(pass.scene.wide_bvh.nodes, pass.scene.wide_bvh.shapes, stack, NoCount());
      if (!is_tracing && traversal.any_will_do()) {
        if (traversal.hit().shape == kNoShape) path.add_light(unless_blocked);
        traversal = WideTraversal(path.ray(), kFar, false);
        is_tracing = goes_on;
      }
    } while (__popc(lanes_where(is_tracing)) > kFewTracing);
  }
}

}  // namespace

void trace_tuned(Device device, const Pass& pass, unsigned* next_job) {
  const TraceRange range("trace_tuned");
  const auto resident = static_cast<unsigned>(resident_blocks(device, trace_kernel, kThreads));
  const unsigned blocks = std::min(resident, divide_up<unsigned>(pass.jobs(), kThreads));
  fill_bytes(device, next_job, 0, sizeof(*next_job));
  trace_kernel<<<blocks, kThreads>>>(pass, next_job);
  check_launch("trace_tuned");
}

}  // namespace kernelscope::raytracer
