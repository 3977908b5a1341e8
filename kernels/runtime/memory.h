// Untyped memory on either kind of device. Most code wants Buffer<T> instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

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

/// Allocates uninitialized memory. Throws Unavailable if not enough is free.
Allocation allocate(MemoryKind kind, std::size_t bytes);

/// Asks Linux to use 2 MiB pages for host memory that has not been touched yet. The first access to each page causes a
/// page fault, and with 4 KiB pages those faults take longer than filtering a photo does.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// An empty vector with capacity for `count` elements, on huge pages.
template <typename T>
std::vector<T> vector_with_capacity(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(T));
  return values;
}

/// The bytes that all live allocations hold.
std::size_t allocated_bytes();

/// The copy runs after the kernels already launched on the device, and before later ones. Either pointer may be to host
/// memory, in which case the copy has finished with that memory when the function returns.
void copy_bytes(Device device, void* to, const void* from, std::size_t bytes);

/// Copies `rows` rows of `row_bytes`, which lie on the host without gaps, to rows that start `stride` bytes apart.
void copy_rows(Device device, void* to, std::size_t stride, const void* from, std::size_t row_bytes, std::size_t rows);

void fill_bytes(Device device, void* to, std::uint8_t value, std::size_t bytes);

}  // namespace kernelscope
