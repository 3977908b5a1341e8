// Two quick ways from the sums of a window's four channels to its pixel.
#pragma once

#include "kernels/box/box_math.h"
#include "kernels/filter/columns.cuh"

namespace kernelscope {

/// Computes the same mean as BoxMean, in one instruction per channel. The floats whose bit patterns are below 2²⁴ are
/// evenly spaced, so an integer sum can be used as a float without conversion, and the product rounds to a whole level.
/// The result is exact up to radius 90.
struct SmallMean {
  static constexpr bool kIsSmall = true;

  explicit SmallMean(int radius) : reciprocal(1 / static_cast<float>(((2 * radius) + 1) * ((2 * radius) + 1))) {}

  float reciprocal;

  __device__ unsigned operator()(const Words<4>& square) const {
    const auto level = [&](int channel) { return __float_as_uint(__uint_as_float(square.at[channel]) * reciprocal); };
    // The bytes are packed by __byte_perm because ptxas 13.0 wrongly folds a shift of these bits into the product.
    return __byte_perm(__byte_perm(level(0), level(1), 0x40), __byte_perm(level(2), level(3), 0x40), 0x5410);
  }
};

/// Computes that mean for a larger radius, by one integer multiplication per channel. The sums must start from half the
/// area, so that the quotient rounds to nearest.
struct LargeMean {
  static constexpr bool kIsSmall = false;

  LargeDivisor divisor;

  __device__ unsigned operator()(const Words<4>& square) const {
    const auto product = [&](int channel) { return __umulhi(square.at[channel], divisor.reciprocal); };
    const unsigned pair = 0x40 + (0x11 * divisor.byte);
    return __byte_perm(__byte_perm(product(0), product(1), pair), __byte_perm(product(2), product(3), pair), 0x5410);
  }
};

}  // namespace kernelscope
