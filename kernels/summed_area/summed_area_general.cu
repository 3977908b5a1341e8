// The summed-area table and its blur, for 16 bits and transparency. Two more tables, of the visible pixels' levels and
// of their number, give the mean of the visible part of any square.
#include "kernels/runtime/for_each.h"
#include "kernels/summed_area/summed_area.h"

namespace kernelscope {
namespace {

struct Tables {
  ImageView<std::uint64_t> all, visible, count;
};

struct SumWeightedRow {
  ImageView<const Rgba16> in;
  Tables tables;

  KS_HOST_DEVICE void operator()(std::size_t row) const {
    const auto y = static_cast<int>(row);
    std::uint64_t all = 0;
    std::uint64_t visible = 0;
    std::uint64_t count = 0;
    for (int x = 0; x < in.width; ++x) {
      const Rgba16 pixel = in.at(x, y);
      tables.all.at(x, y) = all += grey_of(pixel);
      tables.visible.at(x, y) = visible += pixel.a > 0 ? grey_of(pixel) : 0;
      tables.count.at(x, y) = count += pixel.a > 0 ? 1 : 0;
    }
  }
};

/// A thread takes several columns, so that it uses all of each cache line that it reads.
struct SumDownColumns {
  static constexpr int kColumns = 8;
  ImageView<std::uint64_t> table;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int left = static_cast<int>(index) * kColumns;
    for (int y = 1; y < table.height; ++y) {
      for (int x = left; x < std::min(left + kColumns, table.width); ++x) table.at(x, y) += table.at(x, y - 1);
    }
  }
};

struct BlurWeightedPixel {
  FilterJob<Rgba16> job;
  Tables tables;
  Focus focus;

  KS_HOST_DEVICE static double sum_of_square(ImageView<std::uint64_t> table, Position at, int radius) {
    const auto up_to = [&](int x, int y) {
      return x < 0 || y < 0 ? 0 : table.at(std::min(x, table.width - 1), std::min(y, table.height - 1));
    };
    return static_cast<double>(up_to(at.x + radius, at.y + radius) - up_to(at.x - radius - 1, at.y + radius) -
                               up_to(at.x + radius, at.y - radius - 1) + up_to(at.x - radius - 1, at.y - radius - 1));
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Position at = job.position(index);
    const Rgba16 own = job.in.at(at.x, at.y);
    std::uint16_t level = grey_of(own);
    if (own.a > 0) {
      const auto mean = [&](int r) {
        return sum_of_square(tables.visible, at, r) / sum_of_square(tables.count, at, r);
      };
      const auto radius = focus.radius_at<double>(at);
      const int inner = static_cast<int>(radius);
      const double raised = mean(inner) + 0.5 + ((radius - inner) * (mean(inner + 1) - mean(inner)));
      level = static_cast<std::uint16_t>(raised);
    }
    job.out.at(at.x, at.y) = {level, level, level, own.a};
  }
};

}  // namespace

void sum_and_blur(const FilterJob<Rgba16>& job, const Focus& focus, ImageView<std::uint64_t> table,
                  Buffer<std::uint64_t>& scratch) {
  const Size size = job.in.size();
  const std::size_t entries = padded_area<std::uint64_t>(size);
  scratch.grow_to(job.device, 2 * entries);
  const Tables tables{
      table, {scratch.data(), size.width, size.height}, {scratch.data() + entries, size.width, size.height}};
  for_each(job.device, "sum along rows", size.height, SumWeightedRow{job.in, tables});
  for (const ImageView<std::uint64_t> each : {tables.all, tables.visible, tables.count})
    for_each(job.device, "sum down columns", divide_up(size.width, SumDownColumns::kColumns), SumDownColumns{each});
  for_each(job.device, "blur around", size.area(), BlurWeightedPixel{job, tables, focus});
}

}  // namespace kernelscope
