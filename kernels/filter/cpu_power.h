#pragma once

#include <bit>

namespace kernelscope {

/// 2 to a power of 0 or less, to 1 part in 10⁵. Unlike std::exp2, it vectorises.
inline float vector_power_of_two(float exponent) {
  constexpr float kMin = -60;                     // far from the slow denormal numbers
  constexpr float kRounder = 1.5F * (1U << 23U);  // adding it leaves the nearest integer in the low bits
  const float bounded = exponent > kMin ? exponent : kMin;
  const float rounded = bounded + kRounder;
  const float rest = bounded - (rounded - kRounder);
  const float series = 1 + (rest * (0.6931242F + (rest * (0.2402265F + (rest * (0.0559064F + (rest * 0.0096184F)))))));
  return std::bit_cast<float>(std::bit_cast<unsigned>(series) + (std::bit_cast<unsigned>(rounded) << 23U));
}

}  // namespace kernelscope
