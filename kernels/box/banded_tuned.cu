// The tuned box blur for a radius of up to 16, on the tensor cores; banded.cuh explains how.
//
// The factors are bytes and the sums are integers, so the result is exact. A sum along a row is too large for a byte.
// So it enters the second product as two bytes, its low 7 bits and the rest, whose weights are 1 and 128.
#include "kernels/box/means.cuh"
#include "kernels/filter/banded.cuh"

namespace kernelscope {
namespace {

struct BandedBox {
  using Sum = unsigned;
  static constexpr int kTiles = 3;
  static constexpr int kBlocksPerMultiprocessor = 3;

  LeftFactor along[2] = {};  // a factor covers two tiles of bytes, so half of the second is left 0
  LeftFactor down[kTiles] = {};
  SmallMean mean;

  struct Setting {
    int radius;
    SmallMean mean;
  };

  __device__ explicit BandedBox(Setting setting) : mean(setting.mean) {
#pragma unroll
    for (int i = 0; i < 2 * kTiles * kColumns; ++i) {
      const int lower = i % 2;
      const int tile = i / 2 / kColumns;
      const int pixel = i / 2 % kColumns;
      if (abs(banded::distance_in_band(lower, tile - 1, pixel)) > setting.radius) continue;
      along[tile / 2].words[lower + (2 * (tile % 2))] |= 1U << (8 * pixel);
      down[tile].words[lower + (2 * (pixel / 2))] |= 0x8001U << (16 * (pixel % 2));
    }
  }

  [[nodiscard]] __device__ Words<2> across(const banded::Pixels (&tiles)[kTiles], int channel) const {
    const auto bytes = [channel](const banded::Pixels& pixels) {
      const unsigned two_channels = channel < 2 ? 0x5140 : 0x7362;
      return __byte_perm(__byte_perm(pixels.at[0], pixels.at[1], two_channels),
                         __byte_perm(pixels.at[2], pixels.at[3], two_channels), channel % 2 == 0 ? 0x5410 : 0x7632);
    };
    Product<unsigned> sum{};
    multiply_add(along[0], {{bytes(tiles[0]), bytes(tiles[1])}}, sum);
    multiply_add(along[1], {{bytes(tiles[2]), 0}}, sum);
    // Adding a sum's upper bits to it again moves them up by one, into a byte of their own.
    const auto split = [](unsigned first, unsigned second) {
      const unsigned both = first + (second << 16U);
      return both + (both & 0xFF80FF80U);
    };
    return {{split(sum.values[0], sum.values[1]), split(sum.values[2], sum.values[3])}};
  }

  [[nodiscard]] __device__ unsigned pixel(const Words<4>& sums) const { return mean(sums); }
};

}  // namespace

bool box_blur_banded(const FilterJob<Rgba8>& job, int radius) {
  return radius <= banded::Strip<BandedBox>::kMargin &&
         banded::blur<BandedBox>("box", job, BandedBox::Setting{radius, SmallMean(radius)});
}

}  // namespace kernelscope
