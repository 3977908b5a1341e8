// Error checking for CUDA calls. Every CUDA status code passes through here. Only CUDA builds include this file.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/trace.h"

#define KS_CUDA(call) ::kernelscope::check_cuda((call), #call, {__FILE__, __LINE__})

namespace kernelscope {

/// Throws, naming the call and its place, unless `status` is success.
void check_cuda(cudaError_t status, const char* call, CallSite site);

/// Checks the most recent launch for errors. Launches are asynchronous, so in debug mode this also waits for the
/// kernel, to blame a fault on the right one. The symbol is hidden because a plugin has its own copy of the CUDA
/// runtime, with its own last error, and so must call its own copy of this function.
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

/// Ignores a failure and clears it, so that a later, unrelated call does not report it. This is for code that must not
/// throw, such as destructors and tests of what the machine supports.
void forgive(cudaError_t status) noexcept;

}  // namespace kernelscope
