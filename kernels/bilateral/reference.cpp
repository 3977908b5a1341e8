#include <cmath>

#include "kernels/bilateral/bilateral.h"

namespace kernelscope {

std::array<double, 4> reference_bilateral(ImageView<const Rgba8> image, const Bilateral& bilateral, Position at) {
  const auto square = [](double value) { return value * value; };
  const Rgba8 own = image.at(at.x, at.y);
  std::array<double, 3> sum{};
  double total = 0;
  for (int dy = -bilateral.radius; dy <= bilateral.radius; ++dy) {
    for (int dx = -bilateral.radius; dx <= bilateral.radius; ++dx) {
      const Rgba8 other = image.clamped(at.x + dx, at.y + dy);
      const double unlike = (square(other.r - own.r) + square(other.g - own.g) + square(other.b - own.b)) / square(255);
      const double weight = std::exp(-((square(dx) + square(dy)) / (2 * square(bilateral.sigma_space))) -
                                     (unlike / (2 * square(bilateral.sigma_color))));
      sum = {sum[0] + (weight * other.r), sum[1] + (weight * other.g), sum[2] + (weight * other.b)};
      total += weight;
    }
  }
  return {sum[0] / total, sum[1] / total, sum[2] / total, static_cast<double>(own.a)};
}

}  // namespace kernelscope
