// How the tuned path tracer numbers the paths of a launch, and deals them out to its lanes.
#pragma once

#include <bit>

#include "kernels/raytracer/pass.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::raytracer {

/// Divides numbers below 2³¹ by multiplying them, in 3 instructions rather than 20.
class Divisor {
 public:
  explicit Divisor(unsigned divisor)
      : shift_(std::bit_width(divisor - 1)),
        factor_(static_cast<unsigned>(divide_up<std::uint64_t>(1ULL << (31 + shift_), divisor))) {}

  __device__ unsigned operator()(unsigned number) const { return __umulhi(2 * number, factor_) >> shift_; }

 private:
  unsigned shift_;
  unsigned factor_;
};

struct PixelSample {
  Pixel pixel;
  int sample = 0;
};

/// A launch's paths are numbered pixel by pixel, and within a pixel sample by sample.
class PathNumbers {
 public:
  /// The launch has `jobs` of the pass's jobs, from `first_job` on.
  PathNumbers(const Pass& pass, unsigned first_job, unsigned jobs)
      : first_job_(first_job),
        count_(jobs * pass.samples),
        by_samples_(pass.samples),
        by_phases_(pass.phases),
        by_tiles_across_(tiles_of(pass.size).width) {}

  [[nodiscard]] KS_HOST_DEVICE unsigned count() const { return count_; }

  [[nodiscard]] __device__ PixelSample meaning_of(unsigned number, const Pass& pass) const {
    const unsigned job = by_samples_(number);
    const unsigned tile = by_phases_(first_job_ + job);
    return {pass.pixel_of(first_job_ + job, tile, by_tiles_across_(tile)),
            static_cast<int>(number - (job * pass.samples))};
  }

 private:
  unsigned first_job_;
  unsigned count_;
  Divisor by_samples_;
  Divisor by_phases_;
  Divisor by_tiles_across_;
};

/// A warp takes the paths in runs of consecutive numbers. Those see the same things, so they diverge less.
class PathRun {
 public:
  /// Gives a number to each of the `asking` lanes; it may lie past the last. `next` is the first that no warp has
  /// taken. The whole warp calls it.
  __device__ unsigned claim(unsigned asking, unsigned* next, unsigned count) {
    constexpr unsigned kLongRun = 128;
    const unsigned lane = threadIdx.x % kWarpSize;
    const unsigned before = __popc(asking & ((1U << lane) - 1));
    const unsigned left = end_ - first_;
    unsigned number = first_ + before;
    const unsigned wanted = __popc(asking);
    first_ += wanted;
    if (wanted <= left) return number;
    // The last runs are short, so that the warps finish at nearly the same time.
    const unsigned length = end_ + (3 * kLongRun * gridDim.x * (blockDim.x / kWarpSize)) < count ? kLongRun : kWarpSize;
    const unsigned start = __shfl_sync(kAllLanes, lane == 0 ? atomicAdd(next, length) : 0, 0);
    if (before >= left) number = start + before - left;
    first_ = start + __popc(asking) - left;
    end_ = start + length;
    return number;
  }

 private:
  unsigned first_ = 0;
  unsigned end_ = 0;
};

}  // namespace kernelscope::raytracer
