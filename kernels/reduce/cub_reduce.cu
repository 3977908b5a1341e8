#include "kernels/reduce/reduce.h"

#ifdef KERNELSCOPE_CUB
#include <cub/device/device_reduce.cuh>

#include "kernels/runtime/cuda_check.h"

namespace kernelscope::reduce {

void max_with_cub(Device device, std::span<const std::int32_t> values, Buffer<std::int32_t>& scratch) {
  std::size_t bytes = 0;
  const auto call = [&](void* memory) {
    KS_CUDA(cub::DeviceReduce::Max(memory, bytes, values.data(), scratch.data(), static_cast<int>(values.size())));
  };
  call(nullptr);
  scratch.grow_to(device, 1 + divide_up(bytes, sizeof(std::int32_t)));
  call(scratch.data() + 1);
}

}  // namespace kernelscope::reduce
#endif
