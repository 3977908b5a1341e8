#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/gaussian/gaussian.h"

namespace kernelscope {
namespace {

constexpr double kReachInSigmas = 5.5;  // what lies beyond adds under a thousandth of a level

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

ReferenceGaussian::ReferenceGaussian(ImageView<const Rgba8> image, const Gaussian& gaussian)
    : image_(image),
      gaussian_(gaussian),
      down_(taps_of(gaussian.sigma, 0)),
      across_(taps_of(gaussian.sigma, gaussian.order)) {}

const std::array<double, 4>& ReferenceGaussian::blurred_down(int x) {
  auto& known = column_[x];
  if (known) return *known;
  const int reach = static_cast<int>(down_.size() / 2);
  std::array<double, 4> sum{};
  for (int y = std::max(row_ - reach, 0); y <= std::min(row_ + reach, image_.height - 1); ++y) {
    const Rgba8 pixel = image_.at(x, y);
    const double weight = row_weights_[y];
    sum = {sum[0] + (weight * pixel.r), sum[1] + (weight * pixel.g), sum[2] + (weight * pixel.b),
           sum[3] + (weight * pixel.a)};
  }
  return known.emplace(sum);
}

std::array<double, 4> ReferenceGaussian::operator()(Position at) {
  const int reach = static_cast<int>(down_.size() / 2);
  if (at.y != row_) {
    row_ = at.y;
    column_.assign(image_.width, std::nullopt);
    row_weights_.assign(image_.height, 0);
    for (int dy = -reach; dy <= reach; ++dy)
      row_weights_[std::clamp(row_ + dy, 0, image_.height - 1)] += down_[reach + dy];
  }
  std::array<double, 4> levels{};
  for (int dx = -reach; dx <= reach; ++dx) {
    const std::array<double, 4>& column = blurred_down(std::clamp(at.x + dx, 0, image_.width - 1));
    for (int channel = 0; channel < 4; ++channel) levels[channel] += across_[reach + dx] * column[channel];
  }
  for (double& level : levels) level = std::clamp(level + (gaussian_.order > 0 ? 128 : 0), 0.0, 255.0);
  if (gaussian_.stays_opaque) levels[3] = 255;
  return levels;
}

}  // namespace kernelscope
