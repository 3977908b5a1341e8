// The summed-area table: entry (x, y) is the sum of all pixels up to column x and row y, both included.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/filter/filter_job.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope {

/// Whether a white image of that size would overflow 32 bits.
constexpr bool needs_wide_sums(Size size, int white = kWhite8) {
  return white * size.area() > std::numeric_limits<std::uint32_t>::max();
}

/// `Sum` is std::uint32_t or std::uint64_t. The images are on `device`. `scratch` is enlarged as needed.
template <typename Sum>
void sum_areas(Device device, Kernel kernel, ImageView<const Grey8> in, ImageView<Sum> table,
               Buffer<unsigned>& scratch);

/// A blur whose radius grows evenly with the distance from a point. Each pixel is the mean of the part of its square
/// that lies in the image; a radius between two whole ones blends their means.
struct Focus {
  float x = 0;  // in pixels
  float y = 0;
  float reach = 1;   // the distance at which the blur is full
  float radius = 0;  // there; at most 2,000

  /// At the middle of a pixel.
  template <typename Real>
  [[nodiscard]] KS_HOST_DEVICE Real radius_at(Position at) const {
    const Real dx = static_cast<Real>(at.x) + 0.5F - x;
    const Real dy = static_cast<Real>(at.y) + 0.5F - y;
    return radius * std::min(std::sqrt((dx * dx) + (dy * dy)) / reach, Real{1});
  }
};

/// Four entries of the table give a square's sum, whatever its size.
template <typename Sum>
void blur_around(Device device, ImageView<const Sum> table, const Focus& focus, ImageView<Grey8> out);

/// Makes the image grey itself, and writes its table and then the blurred picture. The blur leaves out fully
/// transparent pixels, and keeps alpha. The job must be the whole image.
void sum_and_blur(const FilterJob<Rgba16>& job, const Focus& focus, ImageView<std::uint64_t> table,
                  Buffer<std::uint64_t>& scratch);

// The references take a color image, and make it grey themselves.

/// Turns `row` from the table's row y - 1 into its row y. It is empty for the first.
void reference_next_sums(ReferenceImage image, int y, std::vector<std::uint64_t>& row);
/// Not rounded.
std::array<double, 4> reference_blur_around(ReferenceImage image, const Focus& focus, Position at);

}  // namespace kernelscope
