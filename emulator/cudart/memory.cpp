// Allocates and frees memory on the device, pinned memory on the host, and managed memory.
#include "emulator/cudart/memory.h"

#include "emulator/analysis/unwritten_memory.h"
#include "emulator/cudart/pools.h"
#include "emulator/cudart/reporting.h"
#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

using enum Region::Kind;

/// Only these may be freed. The machine's memory also holds the program's variables and the heap.
struct Allocations {
  std::map<const void*, unsigned> flags;  // from cudaHostAlloc or cudaHostRegister, by each allocation's start
  std::map<Word, Callers> callers;        // likewise; those of freed memory stay, to explain a late use
};

std::map<const void*, unsigned>& allocations() { return device_state<Allocations>().flags; }

void release(void* pointer, Region::Kind kind, cudaError_t otherwise = cudaErrorInvalidValue) {
  require(allocations().contains(pointer) && region_holding(pointer)->kind == kind, otherwise);
  allocations().erase(pointer);
  analyzer().unwritten().remove(address_of(pointer));
  machine().memory.release(address_of(pointer));
}

void allocate_into(void** pointer, Region::Kind kind, Word bytes) {
  deref(pointer) = nullptr;
  forbid_during_capture();
  *pointer = allocate(kind, bytes);
}

const Region& pinned_region(const void* pointer) {
  const Region& region = deref(region_holding(pointer));
  require(region.kind == kPinned || region.kind == kRegistered);
  return region;
}

Word free_memory() { return total_memory() - std::min(machine().memory.used_bytes(), total_memory()); }

cudaPointerAttributes attributes_of(void* pointer) {
  const Region* region = region_holding(pointer);
  if (region == nullptr)
    return {.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId, .hostPointer = pointer};
  if (region->kind < kManaged) return {.type = cudaMemoryTypeDevice, .devicePointer = pointer};
  return {.type = region->kind == kManaged ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
          .devicePointer = pointer,
          .hostPointer = pointer};
}

}  // namespace

void* allocate(Region::Kind kind, Word bytes) {
  if (bytes == 0) return nullptr;
  require(kind != kDevice || bytes <= free_memory(), cudaErrorMemoryAllocation);
  void* pointer = pointer_to(machine().memory.allocate(kind, bytes));
  require(pointer != nullptr, cudaErrorMemoryAllocation);
  allocations()[pointer] = 0;
  device_state<Allocations>().callers[address_of(pointer)] = program_callers();
  // The host's own writes to managed and pinned memory cannot be seen.
  if (kind == kDevice && request().settings.checks) analyzer().unwritten().add(address_of(pointer), bytes);
  return pointer;
}

const Callers* allocation_callers(Word address) {
  const std::map<Word, Callers>& callers = device_state<Allocations>().callers;
  return callers.contains(address) ? &callers.at(address) : nullptr;
}

void free_on_device(void* pointer) {
  if (pointer == nullptr) return;
  release(pointer, deref(region_holding(pointer)).kind == kManaged ? kManaged : kDevice);
  return_to_pool(pointer);
}

const Region* region_holding(const void* pointer) {
  const Region* region = machine().memory.find(address_of(pointer));
  return region != nullptr && region->holds(address_of(pointer), 1) ? region : nullptr;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api([&] { allocate_into(pointer, kDevice, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
  return api([&] {
    require(row_bytes < kSlotBytes, cudaErrorMemoryAllocation);
    deref(pitch) = align_up(row_bytes, kTextureAlignment);
    allocate_into(pointer, kDevice, saturating_product(*pitch, rows));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  if (volume == nullptr) return api([] { throw Error(cudaErrorInvalidValue); });
  *volume = {.xsize = extent.width, .ysize = extent.height};
  return cudaMallocPitch(&volume->ptr, &volume->pitch, extent.width, saturating_product(extent.height, extent.depth));
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate_into(pointer, kManaged, bytes);
  });
}

cudaError_t cudaFree(void* pointer) {
  return api([&] {
    if (pointer != nullptr) forbid_during_capture();
    free_on_device(pointer);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate_into(pointer, kPinned, bytes);
    // With unified addressing, kernels can reach all pinned memory.
    if (*pointer != nullptr) allocations()[*pointer] = flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaFreeHost(void* pointer) {
  return api([&] {
    if (pointer != nullptr) release(pointer, kPinned);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require_flags(
        flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    require(pointer != nullptr && bytes > 0 && saturating_sum(address_of(pointer), bytes) < kSharedWindow);
    require(machine().memory.register_host({static_cast<std::byte*>(pointer), bytes}),
            cudaErrorHostMemoryAlreadyRegistered);
    allocations()[pointer] = (flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api([&] {
    require(pointer != nullptr);
    release(pointer, kRegistered, cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return api([&] {
    require(flags == 0 && deref(region_holding(on_host)).kind >= kManaged);
    deref(on_device) = on_host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return api([&] { deref(flags) = allocations().at(pinned_region(pointer).host); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api([&] { deref(attributes) = attributes_of(const_cast<void*>(pointer)); });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return api([&] {
    if (free_bytes != nullptr) *free_bytes = free_memory();
    if (total_bytes != nullptr) *total_bytes = total_memory();
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
