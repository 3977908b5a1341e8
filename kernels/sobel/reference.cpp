#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/sobel/sobel.h"

namespace kernelscope {

std::array<double, 4> reference_edge(ReferenceImage image, const Sobel& sobel, Position at) {
  constexpr std::array<std::array<double, 3>, 3> kMask{{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}};
  constexpr double kTieBreak = 1e-10;  // a decimal half, such as 5 × 0.7, rounds up
  double gx = 0;
  double gy = 0;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      Rgba16 pixel = image.clamped(at.x + column - 1, at.y + row - 1);
      if (pixel.a == 0) pixel = image.at(at.x, at.y);
      const double grey = std::round(((299.0 * pixel.r) + (587.0 * pixel.g) + (114.0 * pixel.b)) / 1000);
      gx += kMask.at(row).at(column) * grey;
      gy += kMask.at(column).at(row) * grey;
    }
  }
  const double level =
      std::min(1.0 * image.white, std::round((sobel.scale * (std::abs(gx) + std::abs(gy))) + kTieBreak));
  const double kept = level * 255 < 1.0 * sobel.cutoff * image.white ? 0 : level;
  return {kept, kept, kept, 1.0 * image.at(at.x, at.y).a};
}

}  // namespace kernelscope
