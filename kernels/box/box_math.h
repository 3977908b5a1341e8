// The arithmetic that the box kernels share.
#pragma once

#include <bit>
#include <cstdint>

#include "kernels/box/box.h"

namespace kernelscope {

/// Divides a sum by the window's area and rounds to nearest, using a multiplication and a shift because division is
/// slow. That is exact for sums below 2³¹, and the largest window's sum is below 2²⁹. The radius must be at least 1.
class BoxMean {
 public:
  explicit BoxMean(int radius)
      : area_(((2 * radius) + 1) * ((2 * radius) + 1)),
        shift_(std::bit_width(area_) - 1),
        reciprocal_(static_cast<unsigned>(divide_up<std::uint64_t>(1ULL << (32 + shift_), area_))) {}

  KS_HOST_DEVICE std::uint8_t operator()(unsigned sum) const {
    const auto high = static_cast<unsigned>((std::uint64_t{sum + (area_ / 2)} * reciprocal_) >> 32U);
    return static_cast<std::uint8_t>(high >> shift_);
  }
  KS_HOST_DEVICE Rgba8 operator()(ChannelSums sums) const {
    return {(*this)(sums.x), (*this)(sums.y), (*this)(sums.z), (*this)(sums.w)};
  }

 private:
  unsigned area_;
  unsigned shift_;
  unsigned reciprocal_;
};

/// Divides by the window's area with no shift: the quotient is one byte of the upper word of a product. That is exact
/// for every sum of a window with a radius of 8 or more.
struct LargeDivisor {
  explicit LargeDivisor(int radius)
      : byte(radius < 128 ? 1 : 2),
        reciprocal(static_cast<unsigned>(
            divide_up<std::uint64_t>(1ULL << (32 + (8 * byte)), (4ULL * radius * (radius + 1)) + 1))) {}

  unsigned byte;
  unsigned reciprocal;
};

KS_HOST_DEVICE inline ChannelSums channels_of(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b, pixel.a}; }

void box_blur_on_cpu(const FilterJob<Rgba8>& job, int radius);
void box_blur_tuned(const FilterJob<Rgba8>& job, int radius, Buffer<ChannelSums>& scratch);
/// Returns false, and does nothing, if the radius is too large or the GPU has no tensor cores.
bool box_blur_banded(const FilterJob<Rgba8>& job, int radius);

}  // namespace kernelscope
