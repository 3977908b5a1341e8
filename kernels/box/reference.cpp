#include <algorithm>

#include "kernels/box/box.h"

namespace kernelscope {
namespace {

/// How many of the positions from centre - radius to centre + radius land on `index`, once clamped to `count`.
double repeats(int index, int centre, int radius, int count) {
  const int before = index == 0 ? std::max(radius - centre, 0) : 0;
  const int after = index == count - 1 ? std::max(centre + radius - index, 0) : 0;
  return 1 + before + after;
}

}  // namespace

std::array<double, 4> reference_box_mean(ImageView<const Rgba8> image, int radius, Position at) {
  const double side = (2.0 * radius) + 1;
  std::array<double, 4> mean{};
  for (int y = std::max(at.y - radius, 0); y <= std::min(at.y + radius, image.height - 1); ++y) {
    const double row_weight = repeats(y, at.y, radius, image.height) / (side * side);
    for (int x = std::max(at.x - radius, 0); x <= std::min(at.x + radius, image.width - 1); ++x) {
      const double weight = row_weight * repeats(x, at.x, radius, image.width);
      const Rgba8 pixel = image.at(x, y);
      mean = {mean[0] + (weight * pixel.r), mean[1] + (weight * pixel.g), mean[2] + (weight * pixel.b),
              mean[3] + (weight * pixel.a)};
    }
  }
  return mean;
}

}  // namespace kernelscope
