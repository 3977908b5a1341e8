#include "kernels/sobel/sobel.h"

#include <cstdlib>

#include "kernels/runtime/for_each.h"
#include "kernels/sobel/sobel_math.h"

namespace kernelscope {
namespace {

/// The simple kernel: a thread for each pixel reads its eight neighbours.
struct EdgeAtPixel {
  FilterJob<Grey8> job;
  EdgeLevels levels;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Position at = job.position(index);
    const auto grey = [&](int dx, int dy) -> int { return job.in.clamped(at.x + dx, at.y + dy); };
    const int gx = (grey(1, -1) + (2 * grey(1, 0)) + grey(1, 1)) - (grey(-1, -1) + (2 * grey(-1, 0)) + grey(-1, 1));
    const int gy = (grey(-1, 1) + (2 * grey(0, 1)) + grey(1, 1)) - (grey(-1, -1) + (2 * grey(0, -1)) + grey(1, -1));
    job.out.at(at.x, at.y) = levels.clipped(levels.scaled(std::abs(gx) + std::abs(gy)));
  }
};

}  // namespace

void detect_edges(const FilterJob<Grey8>& job, const Sobel& sobel) {
  const EdgeLevels levels(sobel);
  if (job.kernel == Kernel::kSimple) {
    for_each(job.device, "sobel", job.pixel_count(), EdgeAtPixel{job, levels});
  } else if (!job.device.is_gpu()) {
    detect_edges_on_cpu(job, levels);
  } else if constexpr (kBuiltWithCuda) {
    detect_edges_tuned(job, levels);
  }
}

}  // namespace kernelscope
