// What the tuned denoising kernels share. They are bound by instructions, so this is about spending few on a tap.
#pragma once

#include "kernels/denoise/denoise_math.h"

namespace kernelscope {

/// A part of the image in shared memory, as words without alpha. The odd row length spreads a column over the banks.
template <int Width, int Height>
struct SharedTile {
  unsigned pixels[Height][Width | 1];

  template <int Threads>
  __device__ void load(ImageView<const Rgba8> image, Position corner) {
    constexpr unsigned kColourBits = 0x00FFFFFF;
    constexpr int kRowsAtOnce = Threads / Width;
    constexpr int kRounds = divide_up(Height, kRowsAtOnce);
    const int x = static_cast<int>(threadIdx.x % Width);
    const int first = static_cast<int>(threadIdx.x / Width);
    unsigned loaded[kRounds];
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      loaded[i] =
          __ldg(reinterpret_cast<const unsigned*>(&image.clamped(corner.x + x, corner.y + first + (i * kRowsAtOnce))));
    }
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      const int y = first + (i * kRowsAtOnce);
      if (first < kRowsAtOnce && y < Height) pixels[y][x] = loaded[i] & kColourBits;
    }
    __syncthreads();
  }
};

/// `sum` plus the distance between two pixels, in two instructions.
__device__ inline int add_distance(int sum, unsigned a, unsigned b) {
  const unsigned differences = __vabsdiffu4(a, b);
  return static_cast<int>(__dp4a(differences, differences, static_cast<unsigned>(sum)));
}

// A byte, taken as the bits of a float, is that many times 2⁻¹⁴⁹, and a GPU multiplies such numbers at full speed.
// So colours need no conversion. Weights are made larger by this power of two, to keep the products precise.
inline constexpr float kWeightExponent = 64;
inline constexpr float kWeightScale = 0x1p64F;

__device__ inline Vec3f tiny_colour_of(unsigned pixel) {
  return {__uint_as_float(pixel & 0xFFU), __uint_as_float(__byte_perm(pixel, 0, 0x4441)),
          __uint_as_float(__byte_perm(pixel, 0, 0x4442))};
}

/// One instruction; exp2f() adds three for results too small to matter here.
__device__ inline float power_of_two(float exponent) {
  float power = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

/// As Weighting::result(), which converts between bytes and floats at an eighth of the speed of arithmetic.
/// `sum` is of tiny colours times enlarged weights, and `total` of those weights.
__device__ inline unsigned result_of(const Weighting& weighting, unsigned pixel, Vec3f sum, float total,
                                     int similar_taps) {
  const float kept = weighting.share_kept(similar_taps);
  const Vec3f own = tiny_colour_of(pixel) * kWeightScale;
  // Scaling back down rounds to a tiny colour, whose bits are the bytes wanted.
  const Vec3f levels = ((own * kept) + (sum * __fdividef((1 - kept) * kWeightScale, total))) * (1 / kWeightScale);
  const unsigned red_green = __byte_perm(__float_as_uint(levels.x), __float_as_uint(levels.y), 0x0040);
  const unsigned blue_alpha = __byte_perm(__float_as_uint(levels.z), pixel, 0x0070);
  return __byte_perm(red_green, blue_alpha, 0x5410);
}

}  // namespace kernelscope
