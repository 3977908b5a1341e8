// The box blur for 16 bits and transparency. It sums down the columns and then along the rows. A thread slides a window
// along a segment of a line, adding the pixel that enters and subtracting the one that leaves, so the radius adds
// little to the cost. The sums are integers, so the result is exact.
#include "kernels/box/box.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

constexpr int kMinSegmentLength = 32;
constexpr int kStripRows = 256;  // the column sums take 32 bytes a pixel, so only a strip of them is held

/// Calls `write(i, sum)` for i from `first` up to `end`, with the sum of `read` from i - radius to i + radius.
template <typename Read, typename Write>
KS_HOST_DEVICE void slide(int first, int end, int radius, const Read& read, const Write& write) {
  WeightedSums sums{};
  for (int i = first - radius; i < first + radius; ++i) sums += read(i);
  for (int i = first; i < end; ++i) {
    sums += read(i + radius);
    write(i, sums);
    sums = sums - read(i - radius);
  }
}

struct SumColumns {
  FilterJob<Rgba16> strip;
  int radius;
  int segment;
  WeightedSums* columns;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int x = position_of(index, strip.in.width).x;
    const int top = strip.first_row + (position_of(index, strip.in.width).y * segment);
    const auto weighted = [&](int y) {
      const Rgba16 pixel = strip.in.clamped_row(y)[x];
      const std::uint64_t alpha = pixel.a;
      return WeightedSums{pixel.r * alpha, pixel.g * alpha, pixel.b * alpha, alpha};
    };
    slide(top, std::min(top + segment, strip.end_row), radius, weighted,
          [&](int y, WeightedSums sums) { columns[Size{strip.in.width, y - strip.first_row}.area() + x] = sums; });
  }
};

struct SumRows {
  FilterJob<Rgba16> strip;
  int radius;
  int segment;
  const WeightedSums* columns;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int width = strip.in.width;
    const Position place = position_of(index, divide_up(width, segment));
    const WeightedSums* row = columns + Size{width, place.y}.area();
    const std::uint64_t area = Size{(2 * radius) + 1, (2 * radius) + 1}.area();
    const auto quotient = [](std::uint64_t sum, std::uint64_t weight) {
      return static_cast<std::uint16_t>(weight == 0 ? 0 : (sum + (weight / 2)) / weight);
    };
    slide(
        place.x * segment, std::min((place.x + 1) * segment, width), radius,
        [&](int x) { return row[std::min(std::max(x, 0), width - 1)]; },
        [&](int x, WeightedSums sums) {
          strip.out.at(x, strip.first_row + place.y) = {quotient(sums.x, sums.w), quotient(sums.y, sums.w),
                                                        quotient(sums.z, sums.w), quotient(sums.w, area)};
        });
  }
};

}  // namespace

void box_blur(const FilterJob<Rgba16>& job, int radius, Buffer<WeightedSums>& scratch) {
  const int width = job.in.width;
  if (radius == 0) {
    const std::size_t bytes = padded_area<Rgba16>({width, job.rows()}) * sizeof(Rgba16);
    copy_bytes(job.device, job.out.row(job.first_row), job.in.row(job.first_row), bytes);
    return;
  }
  const int segment = std::max(radius, kMinSegmentLength);
  scratch.grow_to(job.device, Size{width, std::min(job.rows(), kStripRows)}.area());
  for (FilterJob<Rgba16> strip = job; strip.first_row < job.end_row; strip.first_row += kStripRows) {
    strip.end_row = std::min(strip.first_row + kStripRows, job.end_row);
    for_each(job.device, "box columns", Size{width, divide_up(strip.rows(), segment)}.area(),
             SumColumns{strip, radius, segment, scratch.data()});
    for_each(job.device, "box rows", Size{divide_up(width, segment), strip.rows()}.area(),
             SumRows{strip, radius, segment, scratch.data()});
  }
}

}  // namespace kernelscope
