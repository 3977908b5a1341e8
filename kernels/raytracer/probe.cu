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
    findings[index] = {bvh.traverse(probe.ray, kFar, false).distance,
                       bvh.traverse(probe.ray, probe.reach, true).shape != kNoShape ? 1.0F : 0.0F};
  }
};

template <typename View>
struct CastRay {
  View bvh;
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
void with_bvh(const DeviceScene& scene, Kernel kernel, const Use& use) {
  kernel == Kernel::kTuned ? use(scene.view().wide_bvh) : use(scene.view().bvh);
}

}  // namespace

std::vector<Finding> cast_probes(const DeviceScene& scene, Kernel kernel, std::span<const Probe> probes) {
  constexpr std::uint8_t kNanByte = 0xFF;
  const Buffer<Probe> uploaded(scene.device(), probes);
  Buffer<Finding> findings(scene.device(), probes.size());
  findings.fill_with_byte(kNanByte);
  with_bvh(scene, kernel, [&]<typename View>(const View& bvh) {
    for_each(scene.device(), "cast probes", probes.size(), CastProbe<View>{bvh, uploaded.data(), findings.data()});
  });
  return findings.download();
}

void cast_rays(const DeviceScene& scene, Kernel kernel, std::span<const Ray> rays, Hit* hits) {
  if (kernel == Kernel::kTuned && !scene.device().is_gpu()) {
    cast_on_cpu(scene.view().wide_bvh, rays, hits);
    return;
  }
  with_bvh(scene, kernel, [&]<typename View>(const View& bvh) {
    for_each(scene.device(), "cast rays", rays.size(), CastRay<View>{bvh, rays.data(), hits});
  });
}

void paint_steps(const DeviceScene& scene, Kernel kernel, const Pinhole& view, float max_steps,
                 ImageView<Rgba8> image) {
  with_bvh(scene, kernel, [&]<typename View>(const View& bvh) {
    for_each(scene.device(), "paint steps", image.size().area(), StepColor<View>{bvh, view, max_steps, image});
  });
}

}  // namespace kernelscope::raytracer
