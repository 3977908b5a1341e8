#include "kernels/histogram/histogram.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

constexpr std::size_t kCurveLevels = std::size_t{3} * kLevels;

/// A thread for each level of each color.
struct PlotCurve {
  const ByteCounts* counts;
  int levels_a_bin;
  std::uint8_t* curves;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int level = static_cast<int>(index % kLevels);
    const auto& of_level = (*counts)[index / kLevels];
    unsigned long long all = 0;
    unsigned long long lowest = 0;
    unsigned long long up_to = 0;
    for (int start = 0; start < kLevels; start += levels_a_bin) {
      for (int i = 0; i < levels_a_bin; ++i) all += of_level[start + i];
      if (lowest == 0) lowest = all;
      if (start <= level && all > lowest) up_to = all - lowest;
    }
    const unsigned long long rest = all - lowest;
    curves[index] = static_cast<std::uint8_t>(rest == 0 ? level : ((255 * up_to) + (rest / 2)) / rest);
  }
};

struct ApplyCurves {
  FilterJob<Rgba8> job;
  const std::uint8_t* curves;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = job.position(index);
    const Rgba8 pixel = job.in.at(x, y);
    job.out.at(x, y) = {curves[pixel.r], curves[kLevels + pixel.g], curves[(2 * kLevels) + pixel.b], pixel.a};
  }
};

}  // namespace

void equalise(const FilterJob<Rgba8>& job, const ByteCounts* counts, int bins, Buffer<std::uint8_t>& scratch) {
  scratch.grow_to(job.device, kCurveLevels);
  for_each(job.device, "plot curves", kCurveLevels, PlotCurve{counts, kLevels / bins, scratch.data()});
  for_each(job.device, "apply curves", job.pixel_count(), ApplyCurves{job, scratch.data()});
}

}  // namespace kernelscope
