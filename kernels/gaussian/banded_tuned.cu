// The tuned Gaussian blur for a small sigma. It convolves directly, on the tensor cores; banded.cuh explains how. The
// simple kernel is a recursive filter, whose threads each walk a whole line and pass their sums through global memory.
//
// The factors are half-precision values (halves), and the sums are floats. A byte, used as the bits of a half, is a
// subnormal number whose value is its level (0 to 255) times 2⁻²⁴, so pixels need no conversion. Between the two passes
// a sum is rounded to a half, whose 11 bits keep it to a sixteenth of a level.
#include <numbers>

#include "kernels/filter/banded.cuh"
#include "kernels/filter/half_pair.cuh"
#include "kernels/gaussian/recursion.h"

namespace kernelscope {
namespace {

template <int Tiles>
struct BandedGaussian {
  using Sum = float;
  static constexpr int kTiles = Tiles;
  static constexpr int kBlocksPerMultiprocessor = 2;
  /// The weights in each row of the matrix add up to this, 2¹², and not to 1. That keeps small weights, and the first
  /// pass's sums, clear of the subnormal halves, which have fewer significant bits.
  static constexpr float kTotal = 4096;

  LeftFactor down[Tiles];  // the same weights serve the pass along the rows

  /// A weight is 2 to the power of `exponent` times the squared distance.
  __device__ explicit BandedGaussian(float exponent) {
#pragma unroll
    for (int lower = 0; lower < 2; ++lower) {
      float weights[Tiles * kColumns];
      float sum = 0;
#pragma unroll
      for (int i = 0; i < Tiles * kColumns; ++i) {
        const int distance = banded::distance_in_band(lower, (i / kColumns) - (Tiles / 2), i % kColumns);
        sum += weights[i] = exp2f(exponent * static_cast<float>(distance * distance));
      }
      // Four lanes share a row of the matrix, so the shuffles add up the whole row.
      sum += __shfl_xor_sync(kAllLanes, sum, 1);
      sum += __shfl_xor_sync(kAllLanes, sum, 2);
      const float scale = kTotal / sum;
#pragma unroll
      for (int i = 0; i < 2 * Tiles; ++i)
        down[i / 2].words[lower + (2 * (i % 2))] = halves(scale * weights[2 * i], scale * weights[(2 * i) + 1]);
    }
  }

  [[nodiscard]] __device__ Words<2> across(const banded::Pixels (&tiles)[Tiles], int channel) const {
    Product<float> sum{};
#pragma unroll
    for (int tile = 0; tile < Tiles; ++tile) {
      // Picks one channel's byte from each of two pixels, and pads each with zeros to make a half.
      const auto pair = [&](int first) {
        const unsigned both =
            __byte_perm(tiles[tile].at[first], tiles[tile].at[first + 1], channel < 2 ? 0x5410 : 0x7632);
        return channel % 2 == 0 ? both & 0x00FF00FFU : __byte_perm(both, 0, 0x4341);
      };
      multiply_add(down[tile], {{pair(0), pair(2)}}, sum);
    }
    return {{halves(sum.values[0], sum.values[1]), halves(sum.values[2], sum.values[3])}};
  }

  /// The two passes have multiplied by 2²⁴ in all, so the sums are levels again. The halves from 1024 to 2048 are the
  /// whole numbers, so adding 1024 leaves the rounded level in the low byte.
  [[nodiscard]] __device__ static unsigned pixel(const Vec4f& sums) {
    static_assert(kTotal * kTotal == 0x1p24F);
    const Vec4f raised = sums + Vec4f{1024, 1024, 1024, 1024};
    return __byte_perm(halves(raised.x, raised.y), halves(raised.z, raised.w), 0x6420);
  }

 private:
  __device__ static unsigned halves(float first, float second) { return bits_of(__floats2half2_rn(first, second)); }
};

}  // namespace

bool gaussian_banded(const FilterJob<Rgba8>& job, double sigma) {
  // The pixel at the edge of a tile sees a margin of 16 or 32 pixels on one side, and 15 more on the other. What lies
  // beyond 3.2 sigmas on one side weighs under 0.06%, so leaving it out changes a result by at most 0.15 levels for
  // each axis.
  static_assert(3.2 * kMaxBandedSigma <= banded::Strip<BandedGaussian<5>>::kMargin);
  const auto exponent = static_cast<float>(-std::numbers::log2e / (2 * sigma * sigma));
  if (sigma <= kMaxBandedSigma / 2) return banded::blur<BandedGaussian<3>>("gaussian", job, exponent);
  return sigma <= kMaxBandedSigma && banded::blur<BandedGaussian<5>>("gaussian", job, exponent);
}

}  // namespace kernelscope
