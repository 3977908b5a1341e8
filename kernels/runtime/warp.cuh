// Helpers for the tuned kernels. A warp is a group of 32 threads that execute together, and each of its threads is
// called a lane.
#pragma once

#include <cstddef>

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/device.h"

namespace kernelscope {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFFU;

__device__ inline unsigned sum_over_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  for (int distance = 1; distance < kWarpSize; distance *= 2) value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
#endif
}

__device__ inline unsigned min_over_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, value);
#else
  for (int distance = 1; distance < kWarpSize; distance *= 2)
    value = min(value, __shfl_xor_sync(kAllLanes, value, distance));
  return value;
#endif
}

/// An inclusive prefix sum: the sum of `value` over this lane and all lower-numbered lanes of the warp.
__device__ inline unsigned scan_warp(unsigned value) {
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    // This is written in PTX (CUDA's assembly language) because there a shuffle also reports whether its source lane
    // exists, which saves a comparison.
    asm volatile(
        "{ .reg .u32 below; .reg .pred exists;"
        "  shfl.sync.up.b32 below|exists, %0, %1, 0, -1;"
        "  @exists add.u32 %0, %0, below; }"
        : "+r"(value)
        : "r"(distance));
  }
  return value;
}

/// How many blocks of `kernel` the whole GPU runs at once.
template <typename Function>
int resident_blocks(Device device, Function kernel, int threads, std::size_t shared_bytes = 0) {
  int per_multiprocessor = 0;
  KS_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, threads, shared_bytes));
  return per_multiprocessor * device.info().multiprocessors;
}

}  // namespace kernelscope
