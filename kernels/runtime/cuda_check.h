// The one seam that every CUDA status passes through. Only CUDA builds include this.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/trace.h"

#define KS_CUDA(call) ::kernelscope::check_cuda((call), #call, {__FILE__, __LINE__})

namespace kernelscope {

/// Throws, naming the call and its place, unless `status` is success.
void check_cuda(cudaError_t status, const char* call, CallSite site);

/// Checks the launch just made; in debug mode also waits for it, so that a fault is blamed on the right kernel.
/// Hidden, because a plugin has a CUDA runtime of its own, with its own last error.
__attribute__((visibility("hidden"))) inline void check_launch(const char* kernel, CallSite site = CallSite::here()) {
  check_cuda(cudaGetLastError(), kernel, site);
  if (debug_mode()) check_cuda(cudaDeviceSynchronize(), kernel, site);
}

/// Names, times and checks the launch that `start` makes: launch("add", [&] { add<<<blocks, threads>>>(a, b); });
template <typename Start>
void launch(const char* kernel, const Start& start, CallSite site = CallSite::here()) {
  const NamedLaunch named(kernel);
  start();
  check_launch(kernel, site);
}

/// For destructors and probes, which cannot throw: keeps a failure from surfacing in a later, innocent call.
void forgive(cudaError_t status) noexcept;

}  // namespace kernelscope
