// A clear image on the host, to draw smooth lines and text on.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/paint/chart.h"

namespace kernelscope {

class Sheet {
 public:
  explicit Sheet(Size size) : size_(size), pixels_(padded_area<Rgba8>(size)) {}

  /// With round ends.
  void stroke(chart::Point from, chart::Point to, float width, Vec3f color);
  void fill(chart::Point from, chart::Point to, Vec3f color);
  /// ASCII; the share `before` of its width lies left of `at`.
  void write(std::string_view text, chart::Point at, float before, float height, Vec3f color);

  /// With the padding of an Image.
  [[nodiscard]] std::span<const Rgba8> pixels() const { return pixels_; }

 private:
  /// Calls `cover(x, y)`, for the share of each pixel between two corners that gets `color`.
  template <typename Cover>
  void shade(chart::Point from, chart::Point to, Vec3f color, const Cover& cover);

  Size size_;
  std::vector<Rgba8> pixels_;
};

}  // namespace kernelscope
