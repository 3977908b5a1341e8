#include <utility>

#include "kernels/isosurface/tally.h"
#include "kernels/runtime/trace.h"
#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope::isosurface {

void scan([[maybe_unused]] Device device, std::span<Tally> tallies, [[maybe_unused]] Buffer<std::byte>& scratch) {
  const NamedLaunch named("scan");
#ifdef __CUDACC__
  if (device.is_gpu()) {
    std::size_t bytes = 0;
    const auto call = [&](void* memory) {
      KS_CUDA(cub::DeviceScan::ExclusiveScan(memory, bytes, tallies.data(), tallies.data(), cuda::std::plus<>(),
                                             Tally{}, static_cast<int>(tallies.size())));
    };
    call(nullptr);
    scratch.grow_to(device, bytes);
    call(scratch.data());
    return;
  }
#endif
  Tally sum{};
  for (Tally& tally : tallies) sum = sum + std::exchange(tally, sum);
}

}  // namespace kernelscope::isosurface
