#include "kernels/denoise/denoise.h"

#include <cmath>
#include <numbers>

#include "kernels/denoise/denoise_math.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

/// The simple kernel: one thread per pixel, which compares whole patches for each of the 49 taps (window positions).
template <typename Pixel>
struct DenoisePixel {
  using Distance = WeightingOf<Pixel>::Distance;

  FilterJob<Pixel> job;
  WeightingOf<Pixel> weighting;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Position at = job.position(index);
    const bool is_tiled = weighting.method == Denoising::Method::kNlmFast;
    const Position leader = is_tiled ? Position{tile_leader(at.x, job.in.width), tile_leader(at.y, job.in.height)} : at;
    Vec3f sum;
    float total = 0;
    int similar_taps = 0;
    for (int dy = -kReach; dy <= kReach; ++dy) {
      for (int dx = -kReach; dx <= kReach; ++dx) {
        const Pixel neighbour = job.in.clamped(at.x + dx, at.y + dy);
        const Distance distance = patch_distance(leader, dx, dy);
        const float weight = weight_of(neighbour) * std::exp2(weighting.exponent(tap_at(dx, dy), distance));
        sum += weight * color_of(neighbour);
        total += weight;
        similar_taps += distance < weighting.cutoffs[tap_at(dx, dy)];
      }
    }
    job.out.at(at.x, at.y) = weighting.result(job.in.at(at.x, at.y), sum / total, similar_taps);
  }

  [[nodiscard]] KS_HOST_DEVICE Distance patch_distance(Position center, int dx, int dy) const {
    const int reach = weighting.patch_reach;
    Distance distance = 0;
    for (int y = center.y - reach; y <= center.y + reach; ++y) {
      for (int x = center.x - reach; x <= center.x + reach; ++x) {
        distance += distance_between(job.in.clamped(x, y), job.in.clamped(x + dx, y + dy));
      }
    }
    return distance;
  }
};

}  // namespace

template <typename Pixel>
WeightingOf<Pixel>::WeightingOf(const Denoising& denoising, int white)
    : method(denoising.method), blend(static_cast<float>(denoising.blend)) {
  const bool is_knn = method == Denoising::Method::kKnn;
  const double similar_weight = is_knn ? 0.02 : 0.1;
  const double smooth_fraction = is_knn ? 0.79 : 0.1;
  const double unit_distance = std::pow(white * denoising.strength, 2);
  patch_reach = is_knn ? 0 : kReach;
  per_distance = static_cast<float>(-std::numbers::log2e / unit_distance);
  smooth_taps = static_cast<int>(smooth_fraction * kTaps) + 1;
  const double unreachable = (3 * std::pow(white * ((2 * patch_reach) + 1), 2)) + 1;
  for (int dy = -kReach; dy <= kReach; ++dy) {
    for (int dx = -kReach; dx <= kReach; ++dx) {
      const double farness = static_cast<double>((dx * dx) + (dy * dy)) / kTaps;
      const double cutoff = std::ceil((-std::log(similar_weight) - farness) * unit_distance);
      nearness.at(tap_at(dx, dy)) = static_cast<float>(-std::numbers::log2e * farness);
      cutoffs.at(tap_at(dx, dy)) = static_cast<Distance>(std::min(cutoff, unreachable));
    }
  }
}

void denoise(const FilterJob<Rgba8>& job, const Denoising& denoising) {
  const Weighting weighting(denoising, job.white);
  if (job.kernel == Kernel::kSimple) {
    for_each(job.device, "denoise", job.pixel_count(), DenoisePixel<Rgba8>{job, weighting});
  } else if (!job.device.is_gpu()) {
    denoise_on_cpu(job, weighting);
  } else if constexpr (kBuiltWithCuda) {
    (denoising.method == Denoising::Method::kNlmFast ? nlm_fast_tuned : denoise_tuned)(job, weighting);
  }
}

void denoise(const FilterJob<Rgba16>& job, const Denoising& denoising) {
  const WeightingOf<Rgba16> weighting(denoising, job.white);
  if (job.kernel == Kernel::kSimple || job.device.is_gpu()) {
    for_each(job.device, "denoise", job.pixel_count(), DenoisePixel<Rgba16>{job, weighting});
  } else {
    denoise_on_cpu(job, weighting);
  }
}

}  // namespace kernelscope
