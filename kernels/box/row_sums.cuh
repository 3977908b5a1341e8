// Sums of 2r + 1 neighbouring columns across a block, at a cost that does not depend on r.
#pragma once

#include "kernels/filter/columns.cuh"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {

inline constexpr int kMaxThreads = 512;

/// An exclusive prefix sum across the block: the sum of `own` over all threads with a lower index.
template <typename Sums>
__device__ Sums sum_of_earlier_threads(Sums own) {
  __shared__ Sums warp_totals[kMaxThreads / kWarpSize];
  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  const Sums within = own.map([](unsigned word) { return scan_warp(word); });
  if (lane == kWarpSize - 1) warp_totals[warp] = within;
  __syncthreads();
  const Sums earlier = lane < warp ? warp_totals[lane] : Sums{};
  return within - own + earlier.map([](unsigned word) { return sum_over_warp(word); });
}

/// In threads where `want` is true, calls `use(i, before, own, last)` for each value. Those are three prefix sums along
/// the row: up to just before the value's window of 2 `radius` + 1 columns, up to the value itself, and up to the
/// window's last column. Such threads must be more than `radius` columns from both ends of the block. Every thread of
/// the block must call this, and the launch must provide dynamic shared memory for all their values.
template <typename Sums, typename Use>
__device__ void sum_along_row(Sums (&values)[kColumns], int radius, bool want, Use use) {
  extern __shared__ uint4 dynamic_memory[];
  // Adjacent threads use adjacent entries, which avoids shared-memory bank conflicts.
  const auto prefix_at = [](int offset) -> Sums& {
    const unsigned column = (threadIdx.x * kColumns) + offset;
    return reinterpret_cast<Sums*>(dynamic_memory)[(column % kColumns * blockDim.x) + (column / kColumns)];
  };
  Sums prefix = sum_of_earlier_threads(values[0] + values[1] + values[2] + values[3]);
#pragma unroll
  for (int i = 0; i < kColumns; ++i) prefix_at(i) = values[i] = prefix = prefix + values[i];
  __syncthreads();
  if (!want) return;
#pragma unroll
  for (int i = 0; i < kColumns; ++i) use(i, prefix_at(i - radius - 1), values[i], prefix_at(i + radius));
}

}  // namespace kernelscope
