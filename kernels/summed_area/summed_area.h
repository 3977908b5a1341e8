// The summed-area table: entry (x, y) is the sum of all pixels up to column x and row y, both included.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// Whether a white image of that size would overflow 32 bits.
constexpr bool needs_wide_sums(Size size) { return 255 * size.area() > std::numeric_limits<std::uint32_t>::max(); }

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
};

/// Four entries of the table give a square's sum, whatever its size.
template <typename Sum>
void blur_around(Device device, ImageView<const Sum> table, const Focus& focus, ImageView<Grey8> out);

// The references take a colour image on the host, and make it grey themselves.

/// Turns `row` from the table's row y - 1 into its row y. It is empty for the first.
void reference_next_sums(ImageView<const Rgba8> image, int y, std::vector<std::uint64_t>& row);
/// Not rounded.
double reference_blur_around(ImageView<const Rgba8> image, const Focus& focus, Position at);

}  // namespace kernelscope
