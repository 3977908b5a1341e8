#include "kernels/runtime/memory.h"

#include <sys/mman.h>

#include <atomic>
#include <cstring>
#include <new>
#include <string>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/free_memory.h"
#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr std::size_t kWorthAsking = std::size_t{16} << 20U;  // for less, asking the system takes longer than it saves

std::atomic<std::size_t>& live_bytes() {
  static std::atomic<std::size_t> bytes{0};
  return bytes;
}

}  // namespace

void FreeMemory::operator()(std::byte* memory) const noexcept {
  live_bytes() -= bytes;
  if (kind == MemoryKind::kHost) ::operator delete(memory, kCacheLine);
#if KERNELSCOPE_CUDA
  if (kind == MemoryKind::kPinned) forgive(cudaFreeHost(memory));
  if (kind == MemoryKind::kGpu) forgive(cudaFree(memory));
#endif
}

Allocation allocate(MemoryKind kind, std::size_t bytes) {
  if (bytes == 0) return {};
  if (kind != MemoryKind::kGpu && bytes >= kWorthAsking) require_free_memory(Device::cpu(), bytes, "an array");
  void* memory = nullptr;
  if (kind == MemoryKind::kHost) memory = ::operator new(bytes, kCacheLine, std::nothrow);
#if KERNELSCOPE_CUDA
  if (kind != MemoryKind::kHost) {
    const cudaError_t status = kind == MemoryKind::kGpu ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
    status == cudaErrorMemoryAllocation ? forgive(status) : check_cuda(status, "cudaMalloc", CallSite::here());
  }
#endif
  if (memory == nullptr) {
    throw Unavailable(std::string("too little memory: the ") + (kind == MemoryKind::kGpu ? "GPU" : "host") +
                      " has no room for an array of " + format_bytes(bytes));
  }
  if (kind == MemoryKind::kHost) prefer_huge_pages(memory, bytes);
  live_bytes() += bytes;
  return {static_cast<std::byte*>(memory), FreeMemory{kind, bytes}};
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

std::size_t allocated_bytes() { return live_bytes(); }

void copy_bytes(Device device, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (!device.is_gpu()) std::memcpy(to, from, bytes);
#if KERNELSCOPE_CUDA
  if (device.is_gpu()) KS_CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
#endif
}

void copy_rows(Device device, void* to, std::size_t stride, const void* from, std::size_t row_bytes, std::size_t rows) {
  if (stride == row_bytes || rows * row_bytes == 0) {
    copy_bytes(device, to, from, rows * row_bytes);
    return;
  }
  for (std::size_t row = 0; row < rows && !device.is_gpu(); ++row) {
    std::memcpy(static_cast<std::byte*>(to) + (row * stride), static_cast<const std::byte*>(from) + (row * row_bytes),
                row_bytes);
  }
#if KERNELSCOPE_CUDA
  if (device.is_gpu()) KS_CUDA(cudaMemcpy2D(to, stride, from, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
#endif
}

void fill_bytes(Device device, void* to, std::uint8_t value, std::size_t bytes) {
  if (bytes == 0) return;
  if (!device.is_gpu()) std::memset(to, value, bytes);
#if KERNELSCOPE_CUDA
  if (device.is_gpu()) KS_CUDA(cudaMemsetAsync(to, value, bytes));
#endif
}

}  // namespace kernelscope
