// The arithmetic that the denoising kernels share. A distance is D in squared levels, so it is an integer.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/denoise/denoise.h"
#include "kernels/filter/color.h"

namespace kernelscope {

inline constexpr int kReach = 3;  // of the window, and of a patch
inline constexpr int kWindowSide = (2 * kReach) + 1;
inline constexpr int kTaps = kWindowSide * kWindowSide;
inline constexpr int kTileSide = 8;  // of kNlmFast

KS_HOST_DEVICE constexpr int tap_at(int dx, int dy) { return ((dy + kReach) * kWindowSide) + dx + kReach; }

/// The column or row of the pixel whose weights kNlmFast uses at `place`, of `count` in the image.
KS_HOST_DEVICE constexpr int tile_leader(int place, int count) {
  return std::min((place / kTileSide * kTileSide) + kReach, count - 1);
}

/// The settings, worked out for each tap of the window.
template <typename Pixel>
struct WeightingOf {
  using Distance = decltype(distance_between(Pixel(), Pixel()));

  WeightingOf(const Denoising& denoising, int white);

  /// A weight is 2 to this power.
  [[nodiscard]] KS_HOST_DEVICE float exponent(int tap, Distance distance) const {
    return (static_cast<float>(distance) * per_distance) + nearness[tap];
  }

  /// Of the pixel itself; the rest is the mean.
  [[nodiscard]] KS_HOST_DEVICE float share_kept(int similar_taps) const {
    return similar_taps >= smooth_taps ? blend : 1 - blend;
  }

  [[nodiscard]] KS_HOST_DEVICE Pixel result(Pixel pixel, Vec3f mean, int similar_taps) const {
    if (weight_of(pixel) == 0) return pixel;
    return pixel_of(mix(mean, color_of(pixel), share_kept(similar_taps)), pixel.a);
  }

  Denoising::Method method;
  int patch_reach;
  float per_distance;
  std::array<float, kTaps> nearness{};
  std::array<Distance, kTaps> cutoffs{};  // a tap is similar below this distance; in integers, so that devices agree
  int smooth_taps;                        // so many similar taps make an area smooth
  float blend;
};

using Weighting = WeightingOf<Rgba8>;

template <typename Pixel>
void denoise_on_cpu(const FilterJob<Pixel>& job, const WeightingOf<Pixel>& weighting);
/// For kKnn and kNlm.
void denoise_tuned(const FilterJob<Rgba8>& job, const Weighting& weighting);
void nlm_fast_tuned(const FilterJob<Rgba8>& job, const Weighting& weighting);

}  // namespace kernelscope
