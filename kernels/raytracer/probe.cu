#include "kernels/raytracer/probe.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::raytracer {
namespace {

struct CastProbe {
  BvhView bvh;
  const Probe* probes;
  Finding* findings;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Probe probe = probes[index];
    findings[index] = {bvh.closest_hit(probe.ray).distance, bvh.is_blocked(probe.ray, probe.reach) ? 1.0F : 0.0F};
  }
};

}  // namespace

std::vector<Finding> cast_probes(const DeviceScene& scene, std::span<const Probe> probes) {
  constexpr std::uint8_t kNanByte = 0xFF;
  const Buffer<Probe> uploaded(scene.device(), probes);
  Buffer<Finding> findings(scene.device(), probes.size());
  findings.fill_with_byte(kNanByte);
  for_each(scene.device(), "cast_probes", probes.size(), CastProbe{scene.view().bvh, uploaded.data(), findings.data()});
  return findings.download();
}

}  // namespace kernelscope::raytracer
