#include "kernels/raytracer/film.h"

#include <algorithm>

#include "kernels/raytracer/pass.h"
#include "kernels/runtime/random.h"

namespace kernelscope::raytracer {
namespace {

/// The most that a float can count.
constexpr std::int64_t kMaxSamples = 1 << 24;
/// Desktop drivers kill a launch that takes seconds, so neither all of its work nor one pixel's may be large.
constexpr std::int64_t kMaxPathsPerLaunch = 1 << 25;
constexpr std::int64_t kMaxSamplesPerLaunch = 64;

void trace(Device device, Kernel kernel, const Pass& pass, [[maybe_unused]] unsigned* next_job) {
  if (kernel == Kernel::kSimple) {
    trace_simple(device, pass);
  } else if (!device.is_gpu()) {
    trace_on_cpu(pass);
  } else if constexpr (kBuiltWithCuda) {
    trace_tuned(device, pass, next_job);
  }
}

}  // namespace

Film::Film(Device device, Size size) : size_(size), pixels_(device, size.area()), next_job_(device, 1) {}

void Film::restart_poisoned() {
  constexpr std::uint8_t kNanByte = 0xFF;
  pixels_.fill_with_byte(kNanByte);
  restart();
}

double Film::expose(Kernel kernel, const DeviceScene& scene, const Shot& shot, std::int64_t slices) {
  const auto area = static_cast<std::int64_t>(size_.area());
  const std::int64_t samples_per_launch = std::clamp<std::int64_t>(kMaxPathsPerLaunch / area, 1, kMaxSamplesPerLaunch);
  const std::int64_t start = slices_;
  const std::int64_t end = std::min(start + slices, kMaxSamples * kPhases);
  Pass pass{.scene = scene.view(),
            .lens = shot.lens,
            .rules = {shot.bounces, shot.sampling},
            .seed = static_cast<std::uint32_t>(Random(shot.seed).bits()),
            .film = pixels_.data(),
            .size = size_};
  while (slices_ < end) {
    const std::int64_t left = end - slices_;
    pass.first_sample = static_cast<int>(slices_ / kPhases);
    pass.first_phase = static_cast<int>(slices_ % kPhases);
    pass.phases = static_cast<int>(std::min<std::int64_t>(left, kPhases - pass.first_phase));
    pass.samples = pass.phases == kPhases ? static_cast<int>(std::min(left / kPhases, samples_per_launch)) : 1;
    trace(pixels_.device(), kernel, pass, next_job_.data());
    slices_ += std::int64_t{pass.phases} * pass.samples;
  }
  return static_cast<double>(end - start) * static_cast<double>(area) / kPhases;
}

}  // namespace kernelscope::raytracer
