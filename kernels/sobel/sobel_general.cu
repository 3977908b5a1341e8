// Sobel's edge detector for 16 bits and transparency: a thread for each pixel, as in the simple kernel.
#include <cmath>
#include <cstdlib>

#include "kernels/runtime/for_each.h"
#include "kernels/sobel/sobel.h"

namespace kernelscope {
namespace {

struct VisibleEdgeAtPixel {
  FilterJob<Rgba16> job;
  Sobel sobel;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    // A little over a half, so that 5 × 0.7 rounds up although the nearest double to 0.7 is below it.
    constexpr double kHalf = 0.5 + 1e-10;
    const Position at = job.position(index);
    const Rgba16 own = job.in.at(at.x, at.y);
    const auto grey = [&](int dx, int dy) -> int {
      const Rgba16 neighbour = job.in.clamped(at.x + dx, at.y + dy);
      return grey_of(neighbour.a == 0 ? own : neighbour);
    };
    const int gx = (grey(1, -1) + (2 * grey(1, 0)) + grey(1, 1)) - (grey(-1, -1) + (2 * grey(-1, 0)) + grey(-1, 1));
    const int gy = (grey(-1, 1) + (2 * grey(0, 1)) + grey(1, 1)) - (grey(-1, -1) + (2 * grey(0, -1)) + grey(1, -1));
    const int scaled = static_cast<int>((sobel.scale * (std::abs(gx) + std::abs(gy))) + kHalf);
    const bool is_cut_off = scaled < sobel.cutoff * (job.white / kWhite8);
    const auto level = static_cast<std::uint16_t>(is_cut_off ? 0 : std::min(scaled, job.white));
    job.out.at(at.x, at.y) = {level, level, level, own.a};
  }
};

}  // namespace

void detect_edges(const FilterJob<Rgba16>& job, const Sobel& sobel) {
  for_each(job.device, "sobel", job.pixel_count(), VisibleEdgeAtPixel{job, sobel});
}

}  // namespace kernelscope
