// What the tuned denoising kernels share.
#pragma once

#include "kernels/denoise/denoise_math.h"
#include "kernels/filter/gpu_taps.cuh"

namespace kernelscope {

/// A tile of the image in shared memory, one word per pixel, without alpha. The row length is odd so that reading down
/// a column causes no bank conflicts.
template <int Width, int Height>
struct SharedTile {
  unsigned pixels[Height][Width | 1];

  template <int Threads>
  __device__ void load(ImageView<const Rgba8> image, Position corner) {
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
      if (first < kRowsAtOnce && y < Height) pixels[y][x] = loaded[i] & kColorBits;
    }
    __syncthreads();
  }
};

/// Does the same as Weighting::result(), but avoids conversions between bytes and floats, which run at an eighth of the
/// speed of arithmetic. `sum` is the sum of tiny_color_of() values times scaled-up weights, and `total` is the sum of
/// those weights.
__device__ inline unsigned result_of(const Weighting& weighting, unsigned pixel, Vec3f sum, float total,
                                     int similar_taps) {
  const float kept = weighting.fraction_kept(similar_taps);
  const Vec3f own = tiny_color_of(pixel) * kWeightScale;
  return packed_pixel((own * kept) + (sum * __fdividef((1 - kept) * kWeightScale, total)), pixel);
}

}  // namespace kernelscope
