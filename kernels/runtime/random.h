#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernels/runtime/portable.h"

namespace kernelscope {

/// SplitMix64. Unlike <random>'s distributions, it gives the same numbers with every compiler and on every device.
class Random {
 public:
  /// Different `stream`s of one seed are independent, so each pixel or body can have its own.
  KS_HOST_DEVICE explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed + kGoldenRatio) + stream)) {}

  KS_HOST_DEVICE std::uint64_t bits() { return scramble(state_ += kGoldenRatio); }
  /// In [0, bound).
  KS_HOST_DEVICE std::uint64_t below(std::uint64_t bound) { return bits() % bound; }
  /// In [0, 1).
  KS_HOST_DEVICE double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  KS_HOST_DEVICE double uniform(double low, double high) { return low + ((high - low) * uniform()); }
  /// Mean 0, standard deviation 1.
  KS_HOST_DEVICE double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  static constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15ULL;

  KS_HOST_DEVICE static constexpr std::uint64_t scramble(std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace kernelscope
