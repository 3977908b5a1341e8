// Draws an array of any size as a plot or a heat map. One pass over the array sums it up in cells of about a pixel, so
// that not even a single wrong element is lost.
#pragma once

#include <limits>

#include "app/paint/chart.h"

namespace kernelscope::chart {

/// Numbers in a device's memory, row after row.
struct Numbers {
  const std::byte* data = nullptr;
  std::size_t rows = 1;
  std::size_t columns = 0;
  int bytes = 1;  // of each: 1, 2, 4 or 8
  bool is_floating = false;
  bool is_signed = false;
};

/// What is known about some of the numbers. NaN and the infinities are not in the range.
struct Summary {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  std::size_t not_finite = 0;
  std::size_t first_not_finite = std::numeric_limits<std::size_t>::max();  // its index

  KS_HOST_DEVICE void add(const Summary& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    not_finite += other.not_finite;
    first_not_finite = std::min(first_not_finite, other.first_not_finite);
  }
  /// Where `value` lies in the range, from 0 to 1. Halves are taken first, so that the widest range cannot overflow.
  [[nodiscard]] KS_HOST_DEVICE float fraction_of(double value) const {
    return low < high ? static_cast<float>(((value / 2) - (low / 2)) / ((high / 2) - (low / 2))) : 0.5F;
  }
};

/// The color of NaN and the infinities, which none of the color scales contains.
KS_HOST_DEVICE constexpr Vec3f not_finite_color() { return {1, 0.16F, 0.85F}; }

class ArrayPainter {
 public:
  /// Divides the numbers among at most `cells`, for the next plot() or heat_map(), and returns the summary of them all.
  Summary summarise(Device device, const Numbers& numbers, Size cells);

  /// For one row of numbers. The plot's bottom and top are the ends of `range`.
  void plot(Device device, const Summary& range, Rect rect, ImageView<Rgba8> image) const;
  void heat_map(Device device, const Summary& range, Rect rect, ImageView<Rgba8> image) const;

 private:
  Size size_;
  Buffer<Summary> shares_;
  Buffer<Summary> cells_;
  Buffer<Summary> groups_;
};

void paint_paper(Device device, ImageView<Rgba8> image);
/// The heat map's colors, from the lowest at the left to the highest.
void paint_scale(Device device, Rect rect, ImageView<Rgba8> image);

}  // namespace kernelscope::chart
