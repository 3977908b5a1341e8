#include "kernels/runtime/memory.h"

#include <atomic>
#include <cstring>
#include <new>
#include <string>

#include "kernels/runtime/errors.h"
#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {
namespace {

constexpr std::align_val_t kCacheLine{64};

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
  void* memory = nullptr;
  if (kind == MemoryKind::kHost) memory = ::operator new(bytes, kCacheLine, std::nothrow);
#if KERNELSCOPE_CUDA
  if (kind == MemoryKind::kPinned) KS_CUDA(cudaMallocHost(&memory, bytes));
  if (kind == MemoryKind::kGpu) KS_CUDA(cudaMalloc(&memory, bytes));
#endif
  if (memory == nullptr) throw Unavailable("too little memory for " + std::to_string(bytes) + " bytes");
  live_bytes() += bytes;
  return {static_cast<std::byte*>(memory), FreeMemory{kind, bytes}};
}

std::size_t allocated_bytes() { return live_bytes(); }

void copy_bytes(Device device, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (!device.is_gpu()) std::memcpy(to, from, bytes);
#if KERNELSCOPE_CUDA
  if (device.is_gpu()) KS_CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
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
