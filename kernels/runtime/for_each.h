// Runs a functor once for each index: as a CUDA launch on a GPU, as an OpenMP loop on the CPU.
// Include it from .cu files only; nvcc compiles those where it is installed, and the host compiler elsewhere.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/portable.h"
#include "kernels/runtime/trace.h"
#ifdef __CUDACC__
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {

#ifdef __CUDACC__
inline constexpr unsigned kForEachThreads = 256;

template <typename Functor>
__global__ void __launch_bounds__(kForEachThreads) for_each_kernel(std::size_t count, Functor functor) {
  const std::size_t index = (std::size_t{blockIdx.x} * kForEachThreads) + threadIdx.x;
  if (index < count) functor(index);
}
#endif

/// `Functor` has a `KS_HOST_DEVICE void operator()(std::size_t) const`. `name` labels errors, profiles and times.
template <typename Functor>
void for_each([[maybe_unused]] Device device, const char* name, std::size_t count, const Functor& functor,
              [[maybe_unused]] CallSite site = CallSite::here()) {
  if (count == 0) return;
  const NamedLaunch named(name);
#ifdef __CUDACC__
  if (device.is_gpu()) {
    const auto blocks = static_cast<unsigned>(divide_up<std::size_t>(count, kForEachThreads));
    for_each_kernel<<<blocks, kForEachThreads>>>(count, functor);
    check_launch(name, site);
    return;
  }
#endif
  // Each thread gets many chunks, to balance the load when some indices cost far more than others, as rays do.
  constexpr std::size_t kChunksPerThread = 16;
  const std::size_t chunk = divide_up(count, kChunksPerThread * static_cast<std::size_t>(cpu_threads()));
#pragma omp parallel for schedule(dynamic)
  for (std::size_t first = 0; first < count; first += chunk) {
    const Functor local = functor;  // which stores through its pointers cannot alias, so it stays in registers
    const std::size_t end = std::min(first + chunk, count);
    for (std::size_t index = first; index < end; ++index) local(index);
  }
}

}  // namespace kernelscope
