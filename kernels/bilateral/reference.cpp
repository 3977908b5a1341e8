#include <cmath>

#include "kernels/bilateral/bilateral.h"

namespace kernelscope {

std::array<double, 4> reference_bilateral(ReferenceImage image, const Bilateral& bilateral, Position at) {
  const auto square = [](double value) { return value * value; };
  const Rgba16 own = image.at(at.x, at.y);
  if (own.a == 0) return {1.0 * own.r, 1.0 * own.g, 1.0 * own.b, 0};
  std::array<double, 3> sum{};
  double total = 0;
  for (int dy = -bilateral.radius; dy <= bilateral.radius; ++dy) {
    for (int dx = -bilateral.radius; dx <= bilateral.radius; ++dx) {
      const Rgba16 other = image.clamped(at.x + dx, at.y + dy);
      const double unlike =
          (square(other.r - own.r) + square(other.g - own.g) + square(other.b - own.b)) / square(image.white);
      const double weight = other.a * std::exp(-((square(dx) + square(dy)) / (2 * square(bilateral.sigma_space))) -
                                               (unlike / (2 * square(bilateral.sigma_color))));
      sum = {sum[0] + (weight * other.r), sum[1] + (weight * other.g), sum[2] + (weight * other.b)};
      total += weight;
    }
  }
  return {sum[0] / total, sum[1] / total, sum[2] / total, static_cast<double>(own.a)};
}

}  // namespace kernelscope
