// Chooses, configures and resets the one device.
#include "emulator/cudart/modules.h"

namespace kernelscope::emulator::cudart {
namespace {

struct Preferences {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  /// All but the stack's size mean nothing to the emulator, and are only remembered.
  std::map<cudaLimit, size_t> limits{
      {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 1 << 20},
      {cudaLimitDevRuntimeSyncDepth, 2},    {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
};

Preferences& preferences() { return device_state<Preferences>(); }

size_t& remembered(cudaLimit limit) {
  require(preferences().limits.contains(limit), cudaErrorUnsupportedLimit);
  return preferences().limits[limit];
}

cudaError_t give_version(int* version) {
  return api([&] { deref(version) = CUDART_VERSION; }, AfterFault::kRuns);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaRuntimeGetVersion(int* version) { return give_version(version); }
cudaError_t cudaDriverGetVersion(int* version) { return give_version(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  return api([&] { deref(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return api([&] { deref(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return api([&] { require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return api([&] {
    require(wanted != nullptr);
    deref(device) = 0;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api([&] {
    require_flags(flags, cudaDeviceMask);
    preferences().flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api([&] { deref(flags) = preferences().flags; });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  const cudaError_t result = cudaSetDevice(device);
  return result == cudaSuccess && flags == cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(device_flags) : result;
}

cudaError_t cudaDeviceReset() {
  return api(
      [] {
        reset_device();
        reload_managed_variables();
      },
      AfterFault::kRuns);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api([&] {
    if (limit == cudaLimitMallocHeapSize) {
      require(machine().heap.resize(value));
    } else {
      require(limit != cudaLimitStackSize || value <= kMaxStackBytes);
      remembered(limit) = value;
      if (limit == cudaLimitStackSize) machine().stack_bytes = value;
    }
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api([&] { deref(value) = limit == cudaLimitMallocHeapSize ? machine().heap.capacity() : remembered(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api([&] {
    require(preference <= cudaFuncCachePreferEqual);
    preferences().cache = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api([&] { deref(preference) = preferences().cache; });
}

/// On every card since Maxwell a bank has four bytes, whatever a program asks for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig preference) {
  return api([&] { require(preference <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* bank_size) {
  return api([&] { deref(bank_size) = cudaSharedMemBankSizeFourByte; });
}

// A device is not its own peer, and there is no other.

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return api([&] {
    require_device(device);
    require_device(peer);
    deref(can_access) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return api([] { throw Error(cudaErrorInvalidDevice); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api([&] { throw Error(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice); });
}

// There is no cache to empty and no profiler to tell.

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api([] {});
}
cudaError_t cudaProfilerStart() {
  return api([] {});
}
cudaError_t cudaProfilerStop() {
  return api([] {});
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
