#pragma once

#include <algorithm>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/portable.h"

namespace kernelscope {

/// A set of arrays that a benchmark uses in turn. Together they are larger than the GPU's cache, so that each run
/// accesses device memory instead of data that the previous run left in the cache.
template <typename T>
class RotatingBuffers {
 public:
  RotatingBuffers(Device device, std::size_t size)
      : size_(size), count_(count_for(device, size)), memory_(device, count_ * size) {}

  /// Starts every array with these values, which are on the host or on the device.
  void fill(std::span<const T> values) {
    for (std::size_t i = 0; i < count_; ++i) copy_bytes(memory_.device(), next(), values.data(), values.size_bytes());
  }

  T* next() { return memory_.data() + (use_count_++ % count_ * size_); }
  /// The array that next() returned most recently.
  T* latest() { return memory_.data() + ((use_count_ - 1) % count_ * size_); }
  void fill_with_byte(std::uint8_t byte) { memory_.fill_with_byte(byte); }
  [[nodiscard]] std::vector<T> download_latest() {
    std::vector<T> values(size_);
    copy_bytes(memory_.device(), values.data(), latest(), size_ * sizeof(T));
    return values;
  }

 private:
  static std::size_t count_for(Device device, std::size_t size) {
    constexpr std::size_t kCachesFilled = 5;
    constexpr std::size_t kMaxArrays = 1024;  // for smaller arrays, launch overhead dominates the time
    if (!device.is_gpu()) return 1;
    return std::clamp<std::size_t>(divide_up(kCachesFilled * device.info().cache_bytes, size * sizeof(T)), 1,
                                   kMaxArrays);
  }

  std::size_t size_;
  std::size_t count_;
  Buffer<T> memory_;
  std::size_t use_count_ = 0;
};

}  // namespace kernelscope
