#include <algorithm>
#include <cmath>

#include "kernels/summed_area/summed_area.h"

namespace kernelscope {
namespace {

int grey_level(Rgba16 pixel) { return ((299 * pixel.r) + (587 * pixel.g) + (114 * pixel.b) + 500) / 1000; }

double mean_of_square(ReferenceImage image, Position at, int radius) {
  double sum = 0;
  int count = 0;
  for (int y = std::max(at.y - radius, 0); y <= std::min(at.y + radius, image.height - 1); ++y) {
    for (int x = std::max(at.x - radius, 0); x <= std::min(at.x + radius, image.width - 1); ++x) {
      if (image.at(x, y).a == 0) continue;
      sum += grey_level(image.at(x, y));
      ++count;
    }
  }
  return sum / count;
}

}  // namespace

void reference_next_sums(ReferenceImage image, int y, std::vector<std::uint64_t>& row) {
  row.resize(image.width);
  std::uint64_t left = 0;
  std::uint64_t above_left = 0;
  for (int x = 0; x < image.width; ++x) {
    const std::uint64_t above = row[x];
    left = row[x] = grey_level(image.at(x, y)) + left + above - above_left;
    above_left = above;
  }
}

std::array<double, 4> reference_blur_around(ReferenceImage image, const Focus& focus, Position at) {
  const Rgba16 own = image.at(at.x, at.y);
  const double distance = std::hypot(at.x + 0.5 - focus.x, at.y + 0.5 - focus.y);
  const double radius = focus.radius * std::min(distance / focus.reach, 1.0);
  const int inner = static_cast<int>(radius);
  const double level =
      own.a == 0 ? grey_level(own)
                 : std::lerp(mean_of_square(image, at, inner), mean_of_square(image, at, inner + 1), radius - inner);
  return {level, level, level, 1.0 * own.a};
}

}  // namespace kernelscope
