#include "kernels/box/box.h"

#include "kernels/box/box_math.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

/// The simple kernel's first pass: a thread for each pixel sums the column through it.
struct SumColumn {
  FilterJob<Rgba8> job;
  int radius;
  ChannelSums* columns;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = job.position(index);
    ChannelSums sums{};
    for (int dy = -radius; dy <= radius; ++dy) sums += channels_of(job.in.clamped_row(y + dy)[x]);
    columns[index] = sums;
  }
};

/// Its second pass adds those sums along the row. Both cost more as the radius grows.
struct SumRow {
  FilterJob<Rgba8> job;
  int radius;
  const ChannelSums* columns;
  BoxMean mean;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = job.position(index);
    const ChannelSums* row = columns + index - x;
    ChannelSums sums{};
    for (int dx = -radius; dx <= radius; ++dx) sums += row[std::min(std::max(x + dx, 0), job.in.width - 1)];
    job.out.at(x, y) = mean(sums);
  }
};

}  // namespace

void box_blur(const FilterJob<Rgba8>& job, int radius, Buffer<ChannelSums>& scratch) {
  if (radius == 0) {
    const std::size_t bytes = padded_area<Rgba8>({job.in.width, job.rows()}) * sizeof(Rgba8);
    copy_bytes(job.device, job.out.row(job.first_row), job.in.row(job.first_row), bytes);
  } else if (job.kernel == Kernel::kSimple) {
    scratch.grow_to(job.device, job.pixel_count());
    for_each(job.device, "box columns", job.pixel_count(), SumColumn{job, radius, scratch.data()});
    for_each(job.device, "box rows", job.pixel_count(), SumRow{job, radius, scratch.data(), BoxMean(radius)});
  } else if (!job.device.is_gpu()) {
    box_blur_on_cpu(job, radius);
  } else if constexpr (kBuiltWithCuda) {
    box_blur_tuned(job, radius, scratch);
  }
}

}  // namespace kernelscope
