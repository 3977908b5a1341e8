#include "app/live/fenced_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::live {

FencedMemory::FencedMemory(Device device, std::size_t bytes) {
  if (device.is_gpu()) {
    on_gpu_ = {device, bytes};
    on_gpu_.fill_with_byte(0);
    bytes_ = on_gpu_.span();
    return;
  }
  constexpr std::size_t kFenceBytes = std::size_t{64} << 20U;
  const std::size_t usable = round_up(bytes, static_cast<std::size_t>(getpagesize()));
  const std::size_t whole = usable + (2 * kFenceBytes);
  void* pages = mmap(nullptr, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages != MAP_FAILED) on_cpu_ = {static_cast<std::byte*>(pages), Unmap{whole}};
  if (!on_cpu_ || mprotect(on_cpu_.get() + kFenceBytes, usable, PROT_READ | PROT_WRITE) != 0) {
    throw Unavailable("too little memory for " + std::to_string(bytes) + " bytes");
  }
  bytes_ = {on_cpu_.get() + kFenceBytes, bytes};
}

void FencedMemory::Unmap::operator()(std::byte* pages) const noexcept { munmap(pages, bytes); }

}  // namespace kernelscope::live
