#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "kernels/runtime/buffer.h"

namespace kernelscope::live {

/// Zero-initialized memory for a user's kernels. On the CPU it has unused address space on both sides, so that
/// an index past its end cannot land in another array, which the emulator would allow.
class FencedMemory {
 public:
  FencedMemory() = default;
  FencedMemory(Device device, std::size_t bytes);
  /// Holds a copy of `bytes`, which are in host memory.
  FencedMemory(Device device, std::span<const std::byte> bytes) : FencedMemory(device, bytes.size()) {
    copy_bytes(device, data(), bytes.data(), bytes.size());
  }

  [[nodiscard]] std::byte* data() const { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::span<std::byte> span() const { return bytes_; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* pages) const noexcept;
  };

  Buffer<std::byte> on_gpu_;
  std::unique_ptr<std::byte, Unmap> on_cpu_{nullptr, Unmap{0}};
  std::span<std::byte> bytes_;
};

}  // namespace kernelscope::live
