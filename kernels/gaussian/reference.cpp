#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/gaussian/gaussian.h"

namespace kernelscope {
namespace {

constexpr double kReachInSigmas = 5.5;  // what lies beyond adds under a tenth of a 16-bit level

/// From the farthest pixel behind to the farthest ahead.
std::vector<double> taps_of(double sigma, int order) {
  const int reach = static_cast<int>(std::ceil(kReachInSigmas * sigma));
  std::vector<double> taps;
  double area = 0;
  for (int offset = -reach; offset <= reach; ++offset) {
    const double t = offset / sigma;
    const double bell = std::exp(-t * t / 2);
    area += bell;
    taps.push_back(bell * std::array{1.0, t, (t * t) - 1}.at(order));
  }
  for (double& tap : taps) tap /= area;
  // A constant has no derivative, but below a sigma of 0.8 the samples of the second do not quite add up to 0.
  if (order == 2) taps[reach] -= std::reduce(taps.begin(), taps.end());
  return taps;
}

}  // namespace

ReferenceGaussian::ReferenceGaussian(ReferenceImage image, const Gaussian& gaussian)
    : image_(image),
      order_(gaussian.order),
      taps_{taps_of(gaussian.sigma, 0), taps_of(gaussian.sigma, 1), taps_of(gaussian.sigma, 2)} {}

const std::array<double, 4>& ReferenceGaussian::blurred_down(int x) {
  auto& known = column_[x];
  if (known) return *known;
  const int reach = static_cast<int>(taps_[0].size() / 2);
  std::array<double, 4> sum{};
  for (int y = std::max(row_ - reach, 0); y <= std::min(row_ + reach, image_.height - 1); ++y) {
    const Rgba16 pixel = image_.at(x, y);
    const double weight = row_weights_[y] * pixel.a;
    sum = {sum[0] + (weight * pixel.r), sum[1] + (weight * pixel.g), sum[2] + (weight * pixel.b), sum[3] + weight};
  }
  return known.emplace(sum);
}

std::array<double, 4> ReferenceGaussian::operator()(Position at) {
  const int reach = static_cast<int>(taps_[0].size() / 2);
  if (at.y != row_) {
    row_ = at.y;
    column_.assign(image_.width, std::nullopt);
    row_weights_.assign(image_.height, 0);
    for (int dy = -reach; dy <= reach; ++dy)
      row_weights_[std::clamp(row_ + dy, 0, image_.height - 1)] += taps_[0][reach + dy];
  }
  std::array<std::array<double, 4>, 3> sums{};  // of each order
  for (int dx = -reach; dx <= reach; ++dx) {
    const std::array<double, 4>& column = blurred_down(std::clamp(at.x + dx, 0, image_.width - 1));
    for (int order = 0; order <= order_; ++order) {
      for (int channel = 0; channel < 4; ++channel) sums[order][channel] += taps_[order][reach + dx] * column[channel];
    }
  }
  const double alpha = sums[0][3];
  std::array<double, 4> levels{0, 0, 0, alpha};
  for (int channel = 0; channel < 3 && alpha > 0; ++channel) {
    const double blurred = sums[0][channel] / alpha;
    const double slope = (sums[1][channel] - (blurred * sums[1][3])) / alpha;
    const double bend = (sums[2][channel] - (2 * slope * sums[1][3]) - (blurred * sums[2][3])) / alpha;
    const double grey = 128.0 * image_.white / 255;
    levels[channel] = std::clamp(std::array{blurred, grey + slope, grey + bend}.at(order_), 0.0, 1.0 * image_.white);
  }
  return levels;
}

}  // namespace kernelscope
