// What the tuned kernels share about the GPU's shape.
#pragma once

#include <cstddef>

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/device.h"

namespace kernelscope {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFFU;

/// How many blocks of `kernel` the whole GPU runs at once.
template <typename Function>
int resident_blocks(Device device, Function kernel, int threads, std::size_t shared_bytes = 0) {
  int per_multiprocessor = 0;
  KS_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, threads, shared_bytes));
  return per_multiprocessor * device.info().multiprocessors;
}

}  // namespace kernelscope
