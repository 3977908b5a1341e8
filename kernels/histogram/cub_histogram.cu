#include "kernels/histogram/cub_histogram.h"

#ifdef KERNELSCOPE_CUB
#include <cub/device/device_histogram.cuh>

#include "kernels/histogram/histogram.h"
#include "kernels/runtime/cuda_check.h"

namespace kernelscope {

void count_with_cub(Device device, std::span<const std::uint8_t> bytes, Buffer<unsigned>& scratch) {
  std::size_t work_bytes = 0;
  const auto call = [&](void* work) {
    KS_CUDA(cub::DeviceHistogram::HistogramEven(work, work_bytes, bytes.data(), scratch.data(), kLevels + 1, 0, kLevels,
                                                static_cast<int>(bytes.size())));
  };
  call(nullptr);
  scratch.grow_to(device, kLevels + divide_up(work_bytes, sizeof(unsigned)));
  call(scratch.data() + kLevels);
}

}  // namespace kernelscope
#endif
