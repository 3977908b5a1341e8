// The filter is separable: down each column first, then along the row, in loops that vectorise.
#include <cstdlib>
#include <vector>

#include "kernels/runtime/trace.h"
#include "kernels/sobel/sobel_math.h"

namespace kernelscope {
namespace {

/// `sums` and `slopes` have space for the row and one column on each side.
KS_WIDE_SIMD void filter_row(const FilterJob<Grey8>& job, EdgeLevels levels, int y, std::int16_t* __restrict sums,
                             std::int16_t* __restrict slopes) {
  const int width = job.in.width;
  const Grey8* above = job.in.clamped_row(y - 1);
  const Grey8* middle = job.in.row(y);
  const Grey8* below = job.in.clamped_row(y + 1);
  for (int x = 0; x < width; ++x) {
    sums[x + 1] = static_cast<std::int16_t>(above[x] + (2 * middle[x]) + below[x]);
    slopes[x + 1] = static_cast<std::int16_t>(below[x] - above[x]);
  }
  for (std::int16_t* columns : {sums, slopes}) {
    columns[0] = columns[1];
    columns[width + 1] = columns[width];
  }
  const auto gradient = [&](int x) {
    return std::abs(sums[x + 2] - sums[x]) + std::abs(slopes[x] + (2 * slopes[x + 1]) + slopes[x + 2]);
  };
  Grey8* out = job.out.row(y);
  if (levels.is_unscaled()) {
    for (int x = 0; x < width; ++x) out[x] = levels.clipped(gradient(x));
  } else {
    for (int x = 0; x < width; ++x) out[x] = levels.clipped(levels.scaled(gradient(x)));
  }
}

}  // namespace

void detect_edges_on_cpu(const FilterJob<Grey8>& job, const EdgeLevels& levels) {
  const NamedLaunch named("sobel");
#pragma omp parallel
  {
    std::vector<std::int16_t> sums(job.in.width + 2);
    std::vector<std::int16_t> slopes(sums.size());
#pragma omp for
    for (int y = job.first_row; y < job.end_row; ++y) filter_row(job, levels, y, sums.data(), slopes.data());
  }
}

}  // namespace kernelscope
