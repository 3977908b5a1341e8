#include <algorithm>

#include "kernels/box/box.h"

namespace kernelscope {
namespace {

/// How many of the positions from center - radius to center + radius land on `index`, once clamped to `count`.
double repeats(int index, int center, int radius, int count) {
  const int before = index == 0 ? std::max(radius - center, 0) : 0;
  const int after = index == count - 1 ? std::max(center + radius - index, 0) : 0;
  return 1 + before + after;
}

}  // namespace

std::array<double, 4> reference_box_mean(ReferenceImage image, int radius, Position at) {
  if (const Rgba16 own = image.at(at.x, at.y); radius == 0) return {1.0 * own.r, 1.0 * own.g, 1.0 * own.b, 1.0 * own.a};
  const double side = (2.0 * radius) + 1;
  std::array<double, 4> mean{};
  for (int y = std::max(at.y - radius, 0); y <= std::min(at.y + radius, image.height - 1); ++y) {
    const double row_weight = repeats(y, at.y, radius, image.height) / (side * side);
    for (int x = std::max(at.x - radius, 0); x <= std::min(at.x + radius, image.width - 1); ++x) {
      const Rgba16 pixel = image.at(x, y);
      const double weight = row_weight * repeats(x, at.x, radius, image.width) * pixel.a;
      mean = {mean[0] + (weight * pixel.r), mean[1] + (weight * pixel.g), mean[2] + (weight * pixel.b),
              mean[3] + weight};
    }
  }
  if (mean[3] == 0) return mean;
  return {mean[0] / mean[3], mean[1] / mean[3], mean[2] / mean[3], mean[3]};
}

}  // namespace kernelscope
