#include <algorithm>
#include <cmath>

#include "kernels/denoise/denoise.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {
namespace {

Vec3d color_at(ReferenceImage image, int x, int y) {
  const Rgba16 pixel = image.clamped(x, y);
  return Vec3<int>{pixel.r, pixel.g, pixel.b}.as<double>() / (1.0 * image.white);
}

double unlikeness(ReferenceImage image, Position first, Position second, int reach) {
  double sum = 0;
  for (int j = -reach; j <= reach; ++j) {
    for (int i = -reach; i <= reach; ++i) {
      if (image.clamped(first.x + i, first.y + j).a == 0 || image.clamped(second.x + i, second.y + j).a == 0) continue;
      const Vec3d difference = color_at(image, first.x + i, first.y + j) - color_at(image, second.x + i, second.y + j);
      sum += dot(difference, difference);
    }
  }
  return sum;
}

}  // namespace

std::array<double, 4> reference_denoised(ReferenceImage image, const Denoising& denoising, Position at) {
  if (const Rgba16 own = image.at(at.x, at.y); own.a == 0) return {1.0 * own.r, 1.0 * own.g, 1.0 * own.b, 0};
  const bool is_knn = denoising.method == Denoising::Method::kKnn;
  Position judged = at;
  if (denoising.method == Denoising::Method::kNlmFast) {
    judged = {std::min(at.x - (at.x % 8) + 3, image.width - 1), std::min(at.y - (at.y % 8) + 3, image.height - 1)};
  }
  Vec3d sum;
  double total = 0;
  double heavy_fraction = 0;
  for (int dy = -3; dy <= 3; ++dy) {
    for (int dx = -3; dx <= 3; ++dx) {
      const double unlike = unlikeness(image, judged, {judged.x + dx, judged.y + dy}, is_knn ? 0 : 3);
      const double weight = std::exp((-unlike / std::pow(denoising.strength, 2)) - (((dx * dx) + (dy * dy)) / 49.0));
      const double alpha = image.clamped(at.x + dx, at.y + dy).a;
      sum += weight * alpha * color_at(image, at.x + dx, at.y + dy);
      total += weight * alpha;
      if (weight > (is_knn ? 0.02 : 0.1)) heavy_fraction += 1 / 49.0;
    }
  }
  const Vec3d mean = sum / total;
  const double kept = heavy_fraction > (is_knn ? 0.79 : 0.1) ? denoising.blend : 1 - denoising.blend;
  const Vec3d levels = (mean + (kept * (color_at(image, at.x, at.y) - mean))) * (1.0 * image.white);
  return {levels.x, levels.y, levels.z, static_cast<double>(image.at(at.x, at.y).a)};
}

}  // namespace kernelscope
