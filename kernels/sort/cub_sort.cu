#include "kernels/sort/sorter.h"

#ifdef KERNELSCOPE_CUB
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/functional>

#include "kernels/runtime/cuda_check.h"

namespace kernelscope::sort {

// SortPairsCopy runs the kernels of StableSortPairs, which has no form that leaves its input alone.
void sort_with_cub(Device device, Method method, const std::uint32_t* from, std::uint32_t* to, int count,
                   Buffer<std::byte>& scratch) {
  std::size_t bytes = 0;
  const auto call = [&](void* memory) {
    if (method == Method::kRadix) {
      KS_CUDA(cub::DeviceRadixSort::SortPairs(memory, bytes, from, to, from + count, to + count, count));
      return;
    }
    KS_CUDA(cub::DeviceMergeSort::SortPairsCopy(memory, bytes, from, from + count, to, to + count, count,
                                                cuda::std::less<std::uint32_t>()));
  };
  call(nullptr);
  scratch.grow_to(device, bytes);
  call(scratch.data());
}

}  // namespace kernelscope::sort
#endif
