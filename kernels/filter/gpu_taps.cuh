// Helpers for filters that take a weighted mean of pixels. Those are compute-bound, so the aim is to spend as few
// instructions as possible on each tap (one neighbour of one pixel).
#pragma once

#include "kernels/runtime/vector.h"

namespace kernelscope {

inline constexpr unsigned kColorBits = 0x00FFFFFF;

/// `sum` plus the distance between two pixels, in two instructions.
__device__ inline int add_distance(int sum, unsigned a, unsigned b) {
  const unsigned differences = __vabsdiffu4(a, b);
  return static_cast<int>(__dp4a(differences, differences, static_cast<unsigned>(sum)));
}

// A byte b, reinterpreted as the bits of a float, has the value b × 2⁻¹⁴⁹, and a GPU multiplies such subnormal numbers
// at full speed. So colors need no conversion; they are used in this form, called a "tiny color". Weights are scaled up
// by the power of two below, so that their products with tiny colors keep their precision.
inline constexpr float kWeightExponent = 64;
inline constexpr float kWeightScale = 0x1p64F;

__device__ inline Vec3f tiny_color_of(unsigned pixel) {
  return {__uint_as_float(pixel & 0xFFU), __uint_as_float(__byte_perm(pixel, 0, 0x4441)),
          __uint_as_float(__byte_perm(pixel, 0, 0x4442))};
}

/// One instruction; exp2f() adds three for results too small to matter here.
__device__ inline float power_of_two(float exponent) {
  float power = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

/// Packs a tiny color that is scaled up by kWeightScale into a pixel, with the alpha of `pixel`.
__device__ inline unsigned packed_pixel(Vec3f enlarged, unsigned pixel) {
  // Scaling back down rounds to a tiny color, whose bits are the bytes wanted.
  const Vec3f levels = enlarged * (1 / kWeightScale);
  const unsigned red_green = __byte_perm(__float_as_uint(levels.x), __float_as_uint(levels.y), 0x0040);
  const unsigned blue_alpha = __byte_perm(__float_as_uint(levels.z), pixel, 0x0070);
  return __byte_perm(red_green, blue_alpha, 0x5410);
}

}  // namespace kernelscope
