// The arithmetic that the denoising kernels have in common. A "distance" is the D of denoise.h, a sum of squared
// differences between pixel levels, so it is an integer. A "tap" is one position in the 7×7 window.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/denoise/denoise.h"
#include "kernels/filter/color.h"

namespace kernelscope {

inline constexpr int kReach = 3;  // the radius of the window, and of a patch
inline constexpr int kWindowSide = (2 * kReach) + 1;
inline constexpr int kTaps = kWindowSide * kWindowSide;
inline constexpr int kTileSide = 8;  // of kNlmFast

KS_HOST_DEVICE constexpr int tap_at(int dx, int dy) { return ((dy + kReach) * kWindowSide) + dx + kReach; }

/// kNlmFast uses one pixel's weights for a whole tile. Returns that pixel's column (or row) for the tile that contains
/// column `place`, in an image of `count` columns.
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

  /// The fraction of the original pixel that the result keeps. The rest comes from the weighted mean.
  [[nodiscard]] KS_HOST_DEVICE float fraction_kept(int similar_taps) const {
    return similar_taps >= smooth_taps ? blend : 1 - blend;
  }

  [[nodiscard]] KS_HOST_DEVICE Pixel result(Pixel pixel, Vec3f mean, int similar_taps) const {
    if (weight_of(pixel) == 0) return pixel;
    return pixel_of(mix(mean, color_of(pixel), fraction_kept(similar_taps)), pixel.a);
  }

  Denoising::Method method;
  int patch_reach;
  float per_distance;
  std::array<float, kTaps> nearness{};
  std::array<Distance, kTaps> cutoffs{};  // a tap is similar below this distance; in integers, so that devices agree
  int smooth_taps;                        // an area is smooth if it has this many similar taps
  float blend;
};

using Weighting = WeightingOf<Rgba8>;

template <typename Pixel>
void denoise_on_cpu(const FilterJob<Pixel>& job, const WeightingOf<Pixel>& weighting);
/// For kKnn and kNlm.
void denoise_tuned(const FilterJob<Rgba8>& job, const Weighting& weighting);
void nlm_fast_tuned(const FilterJob<Rgba8>& job, const Weighting& weighting);

}  // namespace kernelscope
