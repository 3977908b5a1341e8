// A transparent image in host memory, on which antialiased lines and text are drawn.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/paint/chart.h"

namespace kernelscope {

class Sheet {
 public:
  explicit Sheet(Size size) : size_(size), pixels_(padded_area<Rgba8>(size)) {}

  /// Draws a line with round ends.
  void stroke(chart::Point from, chart::Point to, float width, Vec3f color);
  void fill(chart::Point from, chart::Point to, Vec3f color);
  /// Draws ASCII text. `before` is the fraction of the text's width that lies left of `at`.
  void write(std::string_view text, chart::Point at, float before, float height, Vec3f color);

  /// The rows are padded in the same way as those of an Image.
  [[nodiscard]] std::span<const Rgba8> pixels() const { return pixels_; }

 private:
  /// Calls `cover(x, y)` for each pixel between two corners, to get the fraction of that pixel that `color` covers.
  template <typename Cover>
  void shade(chart::Point from, chart::Point to, Vec3f color, const Cover& cover);

  Size size_;
  std::vector<Rgba8> pixels_;
};

}  // namespace kernelscope
