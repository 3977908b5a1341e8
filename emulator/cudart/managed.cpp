// Hints about where managed memory should be. The emulator keeps it in one place, so they are only checked.
#include "emulator/cudart/memory.h"
#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

void require_managed(const void* pointer, size_t bytes) {
  const Region& region = deref(region_holding(pointer));
  require(region.kind == Region::Kind::kManaged && bytes > 0 && region.holds(address_of(pointer), bytes));
}

// CUDA 13 names a place by a struct, and CUDA 12 by a device's number.
#if CUDART_VERSION >= 13000
using Location = cudaMemLocation;

void require_location(Location location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
}
#else
using Location = int;

void require_location(Location device) {
  if (device != cudaCpuDeviceId) require_device(device);
}
#endif

void prefetch(const void* pointer, size_t bytes, Location location, cudaStream_t stream) {
  require_managed(pointer, bytes);
  require_location(location);
  stream_at(stream);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location location, unsigned flags,
                                 cudaStream_t stream) {
  return api([&] {
    require(flags == 0);
    prefetch(pointer, bytes, location, stream);
  });
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, Location location, cudaStream_t stream) {
  return api([&] { prefetch(pointer, bytes, location, stream); });
}
#endif

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, Location location) {
  return api([&] {
    require_managed(pointer, bytes);
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy) require_location(location);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  return api([&] {
    stream_at(stream);
    require_managed(pointer, std::max<size_t>(bytes, 1));  // 0 stands for the whole allocation
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle);
  });
}

PER_THREAD_NAME(cudaMemPrefetchAsync, ptsz);
PER_THREAD_NAME(cudaStreamAttachMemAsync, ptsz);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
