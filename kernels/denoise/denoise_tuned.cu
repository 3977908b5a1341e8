// The tuned knn and nlm (non-local means) filters. A block of four warps loads a tile and its halo into shared memory.
// A warp filters 12 rows, and each lane one column of 12 pixels. The lane keeps its sums and the two columns that it is
// comparing in registers, so a tap (one neighbour of one pixel) reads no memory.
//
// For nlm, the simple kernel compares two 7×7 patches at every tap, which is 49 comparisons. But the patches of
// adjacent pixels overlap: for a given offset, their distances are a 7×7 box sum over one image of per-pixel
// differences. This kernel takes that sum down the column as a running sum, and across the warp with three shuffles. A
// tap then costs about 20 instructions. knn compares single pixels and needs 10.
//
// Both are compute-bound: their limit is the rate at which the GPU issues instructions.
#include "kernels/denoise/gpu_taps.cuh"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {
namespace {

constexpr int kRows = 12;  // of a lane's column
constexpr int kWarps = 4;  // one above the other
constexpr int kThreads = kWarps * kWarpSize;

// Adding an integer below 2²² to the bit pattern of this float adds the same amount to its value. That avoids a slow
// conversion from int to float.
constexpr float kCarrier = 0x1.8p23F;
constexpr int kCarrierBits = std::bit_cast<int>(kCarrier);
constexpr int kCarrierShift = 22;

/// The sum for a distance begins at `start`, which is minus the tap's cutoff, so the result is the excess over the
/// cutoff. One shift then extracts its sign, which tells whether the tap is similar, and one multiply-add gives the
/// exponent of its weight.
struct Taps {
  int start[kTaps];
  float exponent_at_zero[kTaps];
};

Taps taps_of(const Weighting& weighting) {
  const bool is_carried = weighting.patch_reach == 0;  // a patch's distance is too large for the carrier
  Taps taps{};
  for (int tap = 0; tap < kTaps; ++tap) {
    const int cutoff = weighting.cutoffs.at(tap);
    const double distance_at_zero = cutoff - (is_carried ? double{kCarrier} : 0);
    taps.start[tap] = (is_carried ? kCarrierBits : 0) - cutoff;
    taps.exponent_at_zero[tap] =
        static_cast<float>(kWeightExponent + weighting.nearness.at(tap) + (distance_at_zero * weighting.per_distance));
  }
  return taps;
}

/// The sum over this lane and the three on each side.
__device__ int sum_of_seven_lanes(int value, int start) {
  const int two = value + __shfl_down_sync(kAllLanes, value, 1);
  const int four = two + __shfl_down_sync(kAllLanes, two, 2);
  return four + __shfl_up_sync(kAllLanes, four, 3) - value + start;
}

template <int PatchReach>
struct Column {
  static constexpr int kCompared = kRows + (2 * PatchReach);

  unsigned own[kCompared];
  Vec3f sums[kRows] = {};
  float totals[kRows] = {};
  unsigned tallies[kRows] = {};  // of the shifted excesses

  /// `others` are the pixels that the tap pairs with `own`.
  __device__ void add_tap(const unsigned* others, int start, float exponent_at_zero, float per_distance) {
    int running[kCompared + 1] = {};
#pragma unroll
    for (int i = 0; i < kCompared; ++i)
      running[i + 1] = add_distance(PatchReach > 0 ? running[i] : start, own[i], others[i]);
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      float excess = 0;
      if constexpr (PatchReach > 0) {
        const int whole = sum_of_seven_lanes(running[i + kWindowSide] - running[i], start);
        tallies[i] += static_cast<unsigned>(whole) >> 31U;
        excess = static_cast<float>(whole);
      } else {
        tallies[i] += static_cast<unsigned>(running[i + 1]) >> kCarrierShift;
        excess = __int_as_float(running[i + 1]);
      }
      const float weight = power_of_two((excess * per_distance) + exponent_at_zero);
      sums[i] += weight * tiny_color_of(others[i + PatchReach]);
      totals[i] += weight;
    }
  }

  [[nodiscard]] __device__ int similar_taps(int row) const {
    const int tally = static_cast<int>(tallies[row]);
    // A negative excess borrows one from the carrier's upper bits.
    return PatchReach > 0 ? tally : (kTaps * (kCarrierBits >> kCarrierShift)) - tally;
  }
};

template <int PatchReach>
__global__ void __launch_bounds__(kThreads)
    denoise_kernel(FilterJob<Rgba8> job, Weighting weighting, const KS_GRID_CONSTANT Taps taps) {
  constexpr int kMargin = kReach + PatchReach;
  constexpr int kWrittenLanes = kWarpSize - (2 * PatchReach);  // the outer lanes only help with the box sum
  __shared__ SharedTile<kWarpSize + (2 * kReach), (kWarps * kRows) + (2 * kMargin)> tile;
  const int left = static_cast<int>(blockIdx.x) * kWrittenLanes;
  const int top = job.first_row + (static_cast<int>(blockIdx.y) * kWarps * kRows);
  tile.template load<kThreads>(job.in, {left - kMargin, top - kMargin});

  const int lane = static_cast<int>(threadIdx.x % kWarpSize);
  const int first = static_cast<int>(threadIdx.x / kWarpSize) * kRows;
  Column<PatchReach> column;
#pragma unroll
  for (int i = 0; i < column.kCompared; ++i) column.own[i] = tile.pixels[first + kReach + i][lane + kReach];
#pragma unroll 1
  for (int dx = -kReach; dx <= kReach; ++dx) {
    unsigned others[kRows + (2 * kMargin)];
#pragma unroll
    for (int i = 0; i < kRows + (2 * kMargin); ++i) others[i] = tile.pixels[first + i][lane + kReach + dx];
#pragma unroll
    for (int dy = -kReach; dy <= kReach; ++dy) {
      const int tap = tap_at(dx, dy);
      column.add_tap(others + kReach + dy, taps.start[tap], taps.exponent_at_zero[tap], weighting.per_distance);
    }
  }

  const int x = left + lane - PatchReach;
  if (x < left || x >= min(left + kWrittenLanes, job.in.width)) return;
  unsigned pixels[kRows];  // read again, because the tile does not keep alpha
#pragma unroll
  for (int i = 0; i < kRows; ++i)
    pixels[i] = __ldg(reinterpret_cast<const unsigned*>(job.in.clamped_row(top + first + i) + x));
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    const unsigned result = result_of(weighting, pixels[i], column.sums[i], column.totals[i], column.similar_taps(i));
    if (top + first + i < job.end_row) reinterpret_cast<unsigned&>(job.out.at(x, top + first + i)) = result;
  }
}

template <int PatchReach>
void launch_denoise(const FilterJob<Rgba8>& job, const Weighting& weighting) {
  const dim3 blocks(divide_up(job.in.width, kWarpSize - (2 * PatchReach)), divide_up(job.rows(), kWarps * kRows));
  launch("denoise", [&] { denoise_kernel<PatchReach><<<blocks, kThreads>>>(job, weighting, taps_of(weighting)); });
}

}  // namespace

void denoise_tuned(const FilterJob<Rgba8>& job, const Weighting& weighting) {
  (weighting.patch_reach == 0 ? launch_denoise<0> : launch_denoise<kReach>)(job, weighting);
}

}  // namespace kernelscope
