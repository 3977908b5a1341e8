#include "kernels/runtime/memory.h"

#include <atomic>
#include <cstring>
#include <new>
#include <string>
#include "kernels/runtime/room.h"

#include "kernels/runtime/errors.h"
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
  if (kind != MemoryKind::kGpu && bytes >= kWorthAsking) require_room(Device::cpu(), bytes, "an array");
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
