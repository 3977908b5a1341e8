// A real pool keeps freed memory to hand out again. These only count bytes, so that a freed pointer stays invalid.
#include "emulator/cudart/pools.h"

#include <algorithm>

#include "emulator/cudart/memory.h"
#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

struct Pool {
  Word used = 0;
  Word peak_used = 0;
  Word release_threshold = 0;
  std::map<cudaMemPoolAttr, int> reuse_policies{{cudaMemPoolReuseFollowEventDependencies, 1},
                                                {cudaMemPoolReuseAllowOpportunistic, 1},
                                                {cudaMemPoolReuseAllowInternalDependencies, 1}};
};

struct Loan {
  cudaMemPool_t pool;
  Word bytes;
};

struct Pools : Handles<cudaMemPool_t, Pool, cudaErrorInvalidValue> {
  cudaMemPool_t default_pool = add({});
  cudaMemPool_t current = default_pool;
  std::map<const void*, Loan> loans;
};

Pools& pools() { return device_state<Pools>(); }

void refuse_capture(const char* call, cudaStream_t stream) {
  if (stream_for_work(stream).capture)
    throw Unsupported(std::string(call) + " during a capture: the emulator's graphs cannot allocate or free memory");
}

void allocate_from(cudaMemPool_t handle, void** pointer, Word bytes, cudaStream_t stream) {
  refuse_capture("cudaMallocAsync", stream);
  Pool& pool = pools().at(handle);
  deref(pointer) = nullptr;
  *pointer = allocate(Region::Kind::kDevice, bytes);
  if (bytes > 0) pools().loans[*pointer] = {handle, bytes};
  pool.used += bytes;
  pool.peak_used = std::max(pool.peak_used, pool.used);
}

Word& byte_count(Pool& pool, cudaMemPoolAttr which) {
  switch (which) {
    case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: return pool.used;
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh: return pool.peak_used;
    default: throw Error(cudaErrorInvalidValue);
  }
}

}  // namespace

void return_to_pool(const void* pointer) {
  const auto loan = pools().loans.extract(pointer);
  // A pool may be destroyed before its last allocation is freed.
  if (loan && pools().objects.contains(loan.mapped().pool)) pools().at(loan.mapped().pool).used -= loan.mapped().bytes;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api([&] { allocate_from(pools().current, pointer, bytes, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return api([&] { allocate_from(pool, pointer, bytes, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    refuse_capture("cudaFreeAsync", stream);
    free_on_device(pointer);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api([&] {
    require(deref(properties).allocType != cudaMemAllocationTypeInvalid);
    if (properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes != cudaMemHandleTypeNone)
      throw Unsupported("cudaMemPoolCreate: the emulator's pools hold only device memory, for one process");
    require_device(properties->location.id);
    deref(pool) = pools().add({});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&] {
    require(pool != pools().default_pool);
    pools().remove(pool);
    if (pool == pools().current) pools().current = pools().default_pool;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    deref(pool) = pools().default_pool;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    deref(pool) = pools().current;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api([&] {
    require_device(device);
    pools().at(pool);
    pools().current = pool;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return api([&] { pools().at(pool); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr which, void* value) {
  return api([&] {
    Pool& pool = pools().at(handle);
    if (pool.reuse_policies.contains(which)) {
      deref(static_cast<int*>(value)) = pool.reuse_policies[which];
    } else {
      deref(static_cast<Word*>(value)) = byte_count(pool, which);
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr which, void* value) {
  return api([&] {
    Pool& pool = pools().at(handle);
    if (pool.reuse_policies.contains(which)) {
      pool.reuse_policies[which] = deref(static_cast<int*>(value));
    } else if (which == cudaMemPoolAttrReleaseThreshold) {
      pool.release_threshold = deref(static_cast<Word*>(value));
    } else {
      // Of the counts, only the highest can be set, and only to start it again.
      require(&byte_count(pool, which) == &pool.peak_used && deref(static_cast<Word*>(value)) == 0);
      pool.peak_used = pool.used;
    }
  });
}

PER_THREAD_NAME(cudaMallocAsync, ptsz);
PER_THREAD_NAME(cudaMallocFromPoolAsync, ptsz);
PER_THREAD_NAME(cudaFreeAsync, ptsz);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
