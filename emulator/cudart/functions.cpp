// A kernel's attributes, and its occupancy: how many of its blocks fit on a multiprocessor at once.
#include <algorithm>
#include <utility>

#include "emulator/cudart/modules.h"

namespace kernelscope::emulator::cudart {
namespace {

int resident_blocks(const Function& function, int threads, Word dynamic_shared_bytes) {
  require(threads > 0);
  const cudaFuncAttributes& attributes = function.attributes;
  if (threads > attributes.maxThreadsPerBlock ||
      std::cmp_greater(dynamic_shared_bytes, attributes.maxDynamicSharedSizeBytes))
    return 0;
  return machine().card.resident_blocks(threads, attributes.sharedSizeBytes + dynamic_shared_bytes, attributes.numRegs);
}

void set_attribute(cudaFuncAttributes& attributes, cudaFuncAttribute which, int value) {
  if (which == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    require(value >= 0 && attributes.sharedSizeBytes + value <= static_cast<Word>(machine().card.max_shared_bytes()));
    attributes.maxDynamicSharedSizeBytes = value;
  } else if (which == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    attributes.preferredShmemCarveout = value;
  } else {
    require(which >= cudaFuncAttributeClusterDimMustBeSet && which < cudaFuncAttributeMax);
    throw Unsupported("cudaFuncSetAttribute: the emulator has no clusters of blocks");
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api([&] { deref(attributes) = function_at(function).attributes; });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute which, int value) {
  return api([&] { set_attribute(function_at(function).attributes, which, value); });
}

/// This and the next are only preferences, which a card is free to ignore.
cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return api([&] {
    symbol_of(function);
    require(preference <= cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig preference) {
  return api([&] {
    symbol_of(function);
    require(preference <= cudaSharedMemBankSizeEightByte);
  });
}

#if CUDART_VERSION >= 12030
cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return api([&] { deref(name) = symbol_of(function).c_str(); });
}
#endif

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function, int threads,
                                                                   size_t shared_bytes, unsigned flags) {
  return api([&] {
    require_flags(flags, cudaOccupancyDisableCachingOverride);
    deref(blocks) = resident_blocks(function_at(function), threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_bytes,
                                                                cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function, int blocks,
                                                      int threads) {
  return api([&] {
    const Function& found = function_at(function);
    require(blocks > 0 && resident_blocks(found, threads, 0) >= blocks);
    Word bytes = found.attributes.maxDynamicSharedSizeBytes;
    while (resident_blocks(found, threads, bytes) < blocks) --bytes;
    deref(shared_bytes) = bytes;
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
