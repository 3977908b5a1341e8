// The tuned kernel's idea on the CPU: a thread walks down a strip, keeping a running sum for each column, and takes
// each square as the difference of two prefix sums along the row.
#include <algorithm>
#include <vector>

#include "kernels/box/box_math.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr std::ptrdiff_t kChannels = 4;

KS_WIDE_SIMD void blur_strip(const FilterJob<Rgba8>& job, int radius, int top, int bottom) {
  const int width = job.in.width;
  const std::ptrdiff_t values = kChannels * width;
  const int side = (2 * radius) + 1;
  const BoxMean mean(radius);
  const auto bytes_of_row = [&](int y) { return reinterpret_cast<const std::uint8_t*>(job.in.clamped_row(y)); };
  std::vector<unsigned> column_sums(values);
  std::vector<unsigned> prefix_sums(values + (kChannels * side));  // these may wrap; their differences stay right
  unsigned* __restrict columns = column_sums.data();
  unsigned* __restrict prefixes = prefix_sums.data();

  for (int y = top - radius - 1; y < top + radius; ++y) {
    const std::uint8_t* row = bytes_of_row(y);
    for (std::ptrdiff_t i = 0; i < values; ++i) columns[i] += row[i];
  }
  for (int y = top; y < bottom; ++y) {
    const std::uint8_t* entering = bytes_of_row(y + radius);
    const std::uint8_t* leaving = bytes_of_row(y - radius - 1);
    for (std::ptrdiff_t i = 0; i < values; ++i) columns[i] += entering[i] - leaving[i];
    for (int x = 0; x < width + side - 1; ++x) {
      const unsigned* column = columns + (kChannels * std::clamp(x - radius, 0, width - 1));
      unsigned* prefix = prefixes + (kChannels * x);
#pragma omp simd
      for (int channel = 0; channel < kChannels; ++channel)
        prefix[kChannels + channel] = prefix[channel] + column[channel];
    }
    auto* __restrict out = reinterpret_cast<std::uint8_t*>(job.out.row(y));
    for (std::ptrdiff_t i = 0; i < values; ++i) out[i] = mean(prefixes[i + (kChannels * side)] - prefixes[i]);
  }
}

}  // namespace

void box_blur_on_cpu(const FilterJob<Rgba8>& job, int radius) {
  const NamedLaunch named("box");
  const int strip_rows = divide_up(job.rows(), cpu_threads());
#pragma omp parallel for
  for (int top = job.first_row; top < job.end_row; top += strip_rows) {
    blur_strip(job, radius, top, std::min(top + strip_rows, job.end_row));
  }
}

}  // namespace kernelscope
