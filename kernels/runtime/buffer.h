#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "kernels/runtime/device.h"
#include "kernels/runtime/memory.h"

namespace kernelscope {

/// A move-only array in a device's memory. The host may dereference it only if that device is the CPU.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// Allocates `size` elements without initializing them.
  Buffer(Device device, std::size_t size) : device_(device), memory_(allocate(memory_of(device), size * sizeof(T))) {}
  /// A copy of `values`, which are on the host or on `device`.
  Buffer(Device device, std::span<const T> values) : Buffer(device, values.size()) {
    copy_bytes(device, data(), values.data(), values.size_bytes());
  }

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] std::size_t size() const { return memory_ ? memory_.get_deleter().bytes / sizeof(T) : 0; }
  [[nodiscard]] T* data() { return reinterpret_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return reinterpret_cast<const T*>(memory_.get()); }
  [[nodiscard]] std::span<T> span() { return {data(), size()}; }
  [[nodiscard]] std::span<const T> span() const { return {data(), size()}; }

  /// For scratch space: makes it hold at least `size` on `device`. The contents may be lost.
  void grow_to(Device device, std::size_t size) {
    if (device == device_ && size <= this->size()) return;
    memory_.reset();
    *this = {device, size};
  }

  void fill_with_byte(std::uint8_t value) { fill_bytes(device_, data(), value, size() * sizeof(T)); }

  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(size());
    copy_bytes(device_, values.data(), data(), size() * sizeof(T));
    return values;
  }

 private:
  Device device_ = Device::cpu();
  Allocation memory_;
};

}  // namespace kernelscope
