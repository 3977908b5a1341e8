// Sums of 2r + 1 neighbouring columns across a block, at a cost that does not depend on r.
#pragma once

#include "kernels/filter/columns.cuh"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {

inline constexpr int kMaxThreads = 512;

/// The sum of `own` over the block's earlier threads.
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

/// Replaces each value by the sum of those within `radius` columns, in the threads that `want` it; they must lie
/// over `radius` columns from the block's ends. The whole block calls it, with dynamic shared memory for its values.
template <typename Sums>
__device__ void sum_along_row(Sums (&values)[kColumns], int radius, bool want) {
  extern __shared__ uint4 dynamic_memory[];
  // Neighbouring threads use neighbouring entries, so that they do not compete for a bank.
  const auto prefix_at = [](int offset) -> Sums& {
    const unsigned column = (threadIdx.x * kColumns) + offset;
    return reinterpret_cast<Sums*>(dynamic_memory)[(column % kColumns * blockDim.x) + (column / kColumns)];
  };
  Sums prefix = sum_of_earlier_threads(values[0] + values[1] + values[2] + values[3]);
#pragma unroll
  for (int i = 0; i < kColumns; ++i) prefix_at(i) = prefix = prefix + values[i];
  __syncthreads();
  if (!want) return;
#pragma unroll
  for (int i = 0; i < kColumns; ++i) values[i] = prefix_at(i + radius) - prefix_at(i - radius - 1);
}

}  // namespace kernelscope
