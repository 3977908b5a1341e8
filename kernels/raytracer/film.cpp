#include "kernels/raytracer/film.h"

#include <algorithm>

#include "kernels/raytracer/pass.h"
#include "kernels/runtime/random.h"

namespace kernelscope::raytracer {
namespace {

/// The most that a float can count.
constexpr std::int64_t kMaxSamples = 1 << 24;
/// A pixel's samples in one pass are summed together, so their number affects the rounding and must not depend on the
/// GPU's speed. A slow GPU divides the pass by phases instead. These limits keep one phase short.
constexpr std::int64_t kMaxPathsPerPass = 1 << 25;
constexpr std::int64_t kMaxSamplesPerPass = 64;
/// Roughly, in fp32 instructions, counting those of the lanes that are idle.
constexpr double kCostOfBounce = 3000;

void trace(Device device, Kernel kernel, const Pass& pass, [[maybe_unused]] unsigned* next_path,
           [[maybe_unused]] Buffer<Vec3f>& radiances) {
  if (kernel == Kernel::kSimple) {
    trace_simple(device, pass);
  } else if (!device.is_gpu()) {
    trace_on_cpu(pass);
  } else if constexpr (kBuiltWithCuda) {
    trace_tuned(device, pass, next_path, radiances);
  }
}

}  // namespace

Film::Film(Device device, Size size) : size_(size), pixels_(device, size.area()), next_path_(device, 1) {}

void Film::restart_poisoned() {
  constexpr std::uint8_t kNanByte = 0xFF;
  pixels_.fill_with_byte(kNanByte);
  restart();
}

double Film::expose(Kernel kernel, const DeviceScene& scene, const Shot& shot, std::int64_t slices) {
  const auto area = static_cast<std::int64_t>(size_.area());
  const std::int64_t samples_per_pass = std::clamp<std::int64_t>(kMaxPathsPerPass / area, 1, kMaxSamplesPerPass);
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
    pass.samples = pass.phases == kPhases ? static_cast<int>(std::min(left / kPhases, samples_per_pass)) : 1;
    const auto pixels_in_phase = static_cast<double>(tiles_of(size_).area());
    const Parts phases{pass.phases, pixels_in_phase * pass.samples * (shot.bounces + 1) * kCostOfBounce,
                       pixels_in_phase};
    sizer_.launch_all(pixels_.device(), kernel, phases, [&](std::int64_t first, std::int64_t count) {
      Pass part = pass;
      part.first_phase += static_cast<int>(first);
      part.phases = static_cast<int>(count);
      trace(pixels_.device(), kernel, part, next_path_.data(), radiances_);
    });
    slices_ += std::int64_t{pass.phases} * pass.samples;
  }
  return static_cast<double>(end - start) * static_cast<double>(area) / kPhases;
}

}  // namespace kernelscope::raytracer
