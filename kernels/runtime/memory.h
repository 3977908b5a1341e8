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

/// Uninitialised. Throws Unavailable if there is too little.
Allocation allocate(MemoryKind kind, std::size_t bytes);

/// Asks Linux to back host memory that is not yet touched with 2 MiB pages. The first touch of each page is a trap into
/// the system, and with 4 KiB pages those take longer than filtering a photo does.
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

/// Copies in order with the device's kernels. Either side may be on the host, and is then done with on return.
void copy_bytes(Device device, void* to, const void* from, std::size_t bytes);

/// Copies `rows` rows of `row_bytes`, which lie on the host without gaps, to rows that start `stride` bytes apart.
void copy_rows(Device device, void* to, std::size_t stride, const void* from, std::size_t row_bytes, std::size_t rows);

void fill_bytes(Device device, void* to, std::uint8_t value, std::size_t bytes);

}  // namespace kernelscope
