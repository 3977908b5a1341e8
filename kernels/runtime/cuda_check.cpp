#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"

#include <string>

namespace kernelscope {
namespace {

bool is_sticky(cudaError_t status) {
  return status == cudaErrorIllegalAddress || status == cudaErrorLaunchTimeout || status == cudaErrorAssert ||
         status == cudaErrorECCUncorrectable ||
         (status >= cudaErrorHardwareStackError && status <= cudaErrorLaunchFailure);
}

}  // namespace

void check_cuda(cudaError_t status, const char* call, CallSite site) {
  if (status == cudaSuccess) return;
  forgive(status);
  const std::string message = std::string(call) + " failed at " + site.text() + ": " + cudaGetErrorString(status) +
                              " (CUDA error " + std::to_string(status) + ")";
  if (is_sticky(status)) throw DeviceLost(debug_mode() ? message : message + "; --debug names the kernel at fault");
  if (status == cudaErrorMemoryAllocation || status == cudaErrorDevicesUnavailable) throw Unavailable(message);
  if (status == cudaErrorNoKernelImageForDevice) {
    throw Unavailable(message + "; build afresh on this machine, or use --device=cpu");
  }
  if (status == cudaErrorUnsupportedPtxVersion) {
    throw Unavailable(message + "; update the driver, build afresh on this machine, or use --device=cpu");
  }
  throw std::runtime_error(message);
}

void forgive(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace kernelscope
#endif
