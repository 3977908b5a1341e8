// A thread takes a small block of the image, split into planes of red, green and blue, and applies one tap at a time
// to a whole row of it in a loop that vectorises.
#include "kernels/bilateral/bilateral_math.h"
#include "kernels/filter/cpu_power.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr int kColumns = 64;
constexpr int kRows = kBandRows;

template <int Count>
struct Colors {
  std::array<float, Count> red{}, green{}, blue{}, alpha{};

  [[nodiscard]] Vec3f at(int x) const { return {red[x], green[x], blue[x]}; }
  void put(int x, Vec3f color) {
    red[x] = color.x;
    green[x] = color.y;
    blue[x] = color.z;
  }
};

template <typename Pixel>
KS_WIDE_SIMD void filter_block(const FilterJob<Pixel>& job, Falloff falloff, Position corner) {
  const int radius = falloff.radius;
  const int rows = std::min(kRows, job.end_row - corner.y);
  std::vector<Colors<kColumns + (2 * kMaxBilateralRadius)>> block(rows + (2 * radius));
  for (int y = 0; y < std::ssize(block); ++y) {
    for (int x = 0; x < kColumns + (2 * radius); ++x) {
      const Pixel pixel = job.in.clamped(corner.x + x - radius, corner.y + y - radius);
      block[y].put(x, color_of(pixel));
      block[y].alpha[x] = weight_of(pixel);
    }
  }
  for (int y = 0; y < rows; ++y) {
    const auto& own = block[y + radius];
    Colors<kColumns> sums;
    std::array<float, kColumns> totals{};
    for (int dy = -radius; dy <= radius; ++dy) {
      const auto& others = block[y + radius + dy];
      for (int dx = -radius; dx <= radius; ++dx) {
        const float nearness = falloff.nearness(dx, dy);
#pragma GCC ivdep
        for (int x = 0; x < kColumns; ++x) {
          const Vec3f other = others.at(x + radius + dx);
          const Vec3f difference = other - own.at(x + radius);
          float weight = vector_power_of_two(nearness + (dot(difference, difference) * falloff.per_distance));
          if constexpr (std::is_same_v<Pixel, Rgba16>) weight *= others.alpha[x + radius + dx];
          sums.put(x, sums.at(x) + (weight * other));
          totals[x] += weight;
        }
      }
    }
    const Pixel* in = &job.in.at(corner.x, corner.y + y);
    Pixel* out = &job.out.at(corner.x, corner.y + y);
    for (int x = 0; x < std::min(kColumns, job.in.width - corner.x); ++x)
      out[x] = weight_of(in[x]) > 0 ? pixel_of(sums.at(x) / totals[x], in[x].a) : in[x];
  }
}

}  // namespace

template <typename Pixel>
void bilateral_on_cpu(const FilterJob<Pixel>& job, const Falloff& falloff) {
  const NamedLaunch named("bilateral");
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int top = job.first_row; top < job.end_row; top += kRows) {
    for (int left = 0; left < job.in.width; left += kColumns) filter_block(job, falloff, {left, top});
  }
}

template void bilateral_on_cpu(const FilterJob<Rgba8>&, const Falloff&);
template void bilateral_on_cpu(const FilterJob<Rgba16>&, const Falloff&);

}  // namespace kernelscope
