// CUB's histogram, for the benchmark to time beside ours. Only a CUDA build has it.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/runtime/buffer.h"

namespace kernelscope {

/// `bytes` are on the GPU, and fewer than 2³¹. The counts go to the start of `scratch`, which is enlarged as needed.
void count_with_cub(Device device, std::span<const std::uint8_t> bytes, Buffer<unsigned>& scratch);

}  // namespace kernelscope
