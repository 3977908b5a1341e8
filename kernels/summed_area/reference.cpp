#include <algorithm>
#include <cmath>

#include "kernels/summed_area/summed_area.h"

namespace kernelscope {
namespace {

int grey_level(Rgba8 pixel) { return ((299 * pixel.r) + (587 * pixel.g) + (114 * pixel.b) + 500) / 1000; }

double mean_of_square(ImageView<const Rgba8> image, Position at, int radius) {
  double sum = 0;
  int count = 0;
  for (int y = std::max(at.y - radius, 0); y <= std::min(at.y + radius, image.height - 1); ++y) {
    for (int x = std::max(at.x - radius, 0); x <= std::min(at.x + radius, image.width - 1); ++x, ++count)
      sum += grey_level(image.at(x, y));
  }
  return sum / count;
}

}  // namespace

void reference_next_sums(ImageView<const Rgba8> image, int y, std::vector<std::uint64_t>& row) {
  row.resize(image.width);
  std::uint64_t left = 0;
  std::uint64_t above_left = 0;
  for (int x = 0; x < image.width; ++x) {
    const std::uint64_t above = row[x];
    left = row[x] = grey_level(image.at(x, y)) + left + above - above_left;
    above_left = above;
  }
}

double reference_blur_around(ImageView<const Rgba8> image, const Focus& focus, Position at) {
  const double distance = std::hypot(at.x + 0.5 - focus.x, at.y + 0.5 - focus.y);
  const double radius = focus.radius * std::min(distance / focus.reach, 1.0);
  const int inner = static_cast<int>(radius);
  return std::lerp(mean_of_square(image, at, inner), mean_of_square(image, at, inner + 1), radius - inner);
}

}  // namespace kernelscope
