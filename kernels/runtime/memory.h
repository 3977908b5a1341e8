// Untyped memory on either kind of device. Most code wants Buffer<T> instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/runtime/device.h"

namespace kernelscope {

enum class MemoryKind : std::uint8_t { kHost, kPinned, kGpu };

inline MemoryKind memory_of(Device device) { return device.is_gpu() ? MemoryKind::kGpu : MemoryKind::kHost; }

struct FreeMemory {
  MemoryKind kind = MemoryKind::kHost;
  std::size_t bytes = 0;
  void operator()(std::byte* memory) const noexcept;
};

using Allocation = std::unique_ptr<std::byte, FreeMemory>;

/// Uninitialised. Throws Unavailable if there is too little.
Allocation allocate(MemoryKind kind, std::size_t bytes);

/// The bytes that all live allocations hold.
std::size_t allocated_bytes();

/// Copies in order with the device's kernels. Either side may be on the host, and is then done with on return.
void copy_bytes(Device device, void* to, const void* from, std::size_t bytes);

void fill_bytes(Device device, void* to, std::uint8_t value, std::size_t bytes);

}  // namespace kernelscope
