#include "kernels/raytracer/probe.h"

#include "kernels/runtime/for_each.h"
#include "kernels/volume/shading.h"

namespace kernelscope::raytracer {
namespace {

template <typename View>
struct CastProbe {
  View bvh;
  const Probe* probes;
  Finding* findings;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Probe probe = probes[index];
    const Hit hit = bvh.traverse(probe.ray, kFar, false);
    const Vec3f point = probe.ray.origin + (probe.ray.direction * hit.distance);
    findings[index] = {
        hit.distance, bvh.traverse(probe.ray, probe.reach, true).shape != kNoShape ? 1.0F : 0.0F,
        hit.shape != kNoShape && dot(outward_normal(bvh.listed.shapes[hit.shape], point), probe.ray.direction) > 0};
  }
};

struct CastRay {
  BvhView bvh;
  const Ray* rays;
  Hit* hits;

  KS_HOST_DEVICE void operator()(std::size_t index) const { hits[index] = bvh.traverse(Ray(rays[index]), kFar, false); }
};

struct StepCount {
  int steps = 0;

  KS_HOST_DEVICE void count_node() { ++steps; }
  KS_HOST_DEVICE void count_shape() { ++steps; }
};

template <typename View>
struct StepColor {
  View bvh;
  Pinhole view;
  float max_steps;
  ImageView<Rgba8> image;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    StepCount count;
    const Ray ray{view.pose.position, normalize(view.pose.turn(view.through(x, y)))};
    static_cast<void>(bvh.traverse(ray, kFar, false, count));
    image.at(x, y) = opaque(heat(static_cast<float>(count.steps) / max_steps));
  }
};

template <typename Use>
void with_bvh(const Hierarchy& hierarchy, Kernel kernel, const Use& use) {
  kernel == Kernel::kTuned ? use(hierarchy.wide()) : use(hierarchy.binary());
}

}  // namespace

std::vector<Finding> cast_probes(const Hierarchy& hierarchy, Kernel kernel, std::span<const Probe> probes) {
  constexpr std::uint8_t kNanByte = 0xFF;
  const Buffer<Probe> uploaded(hierarchy.device, probes);
  Buffer<Finding> findings(hierarchy.device, probes.size());
  findings.fill_with_byte(kNanByte);
  with_bvh(hierarchy, kernel, [&]<typename View>(const View& bvh) {
    for_each(hierarchy.device, "cast probes", probes.size(), CastProbe<View>{bvh, uploaded.data(), findings.data()});
  });
  return findings.download();
}

void cast_rays(const Hierarchy& hierarchy, Kernel kernel, std::span<const Ray> rays, Hit* hits) {
  if (kernel == Kernel::kSimple) {
    for_each(hierarchy.device, "cast rays", rays.size(), CastRay{hierarchy.binary(), rays.data(), hits});
  } else if (!hierarchy.device.is_gpu()) {
    cast_on_cpu(hierarchy.wide(), rays, hits);
  } else if constexpr (kBuiltWithCuda) {
    cast_tuned(hierarchy.wide(), rays, hits);
  }
}

void paint_steps(const Hierarchy& hierarchy, Kernel kernel, const Pinhole& view, float max_steps,
                 ImageView<Rgba8> image) {
  with_bvh(hierarchy, kernel, [&]<typename View>(const View& bvh) {
    for_each(hierarchy.device, "paint steps", image.size().area(), StepColor<View>{bvh, view, max_steps, image});
  });
}

}  // namespace kernelscope::raytracer
