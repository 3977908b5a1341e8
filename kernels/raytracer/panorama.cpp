#include "kernels/raytracer/panorama.h"

#include <numeric>
#include <vector>

namespace kernelscope::raytracer {
namespace {

/// Writes one more sum than there are weights, and returns their total.
double accumulate_to_one(std::span<const double> weights, float* sums) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double so_far = 0;
  *sums = 0;
  for (const double weight : weights) *++sums = static_cast<float>((so_far += weight) / total);
  return total;
}

}  // namespace

Panorama::Panorama(Device device, Size size, std::span<const Vec3f> pixels) : size_(size), pixels_(device, pixels) {
  constexpr double kMinWeight = 1e-30;
  constexpr std::array kBlend{0.125, 0.75,
                              0.125};  // what bilinear reading spreads over a pixel, from it and those beside it
  std::vector<double> row_weights(size.height);
  std::vector<float> column_sums(Size{size.width + 1, size.height}.area());
#pragma omp parallel for
  for (int y = 0; y < size.height; ++y) {
    std::vector<double> weights(size.width, kMinWeight);
    for (int tap = 0; tap < 9; ++tap) {
      const Vec3f* row = &pixels[Size{size.width, wrapped(y + (tap / 3) - 1, size.height, Wrap::kClamp)}.area()];
      for (int x = 0; x < size.width; ++x) {
        const Vec3f light = row[(x + size.width + (tap % 3) - 1) % size.width];
        weights[x] += kBlend.at(tap / 3) * kBlend.at(tap % 3) * (double{light.x} + light.y + light.z);
      }
    }
    row_weights[y] = accumulate_to_one(weights, &column_sums[Size{size.width + 1, y}.area()]) *
                     std::sin(kPi * (y + 0.5) / size.height);
  }
  std::vector<float> row_sums(size.height + 1);
  accumulate_to_one(row_weights, row_sums.data());
  row_sums_ = Buffer<float>(device, row_sums);
  column_sums_ = Buffer<float>(device, column_sums);
}

}  // namespace kernelscope::raytracer
