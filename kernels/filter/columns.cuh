// Reading an image 16 bytes at a time, at any width.
#pragma once

#include "kernels/runtime/image.h"

namespace kernelscope {

inline constexpr int kColumns = 4;  // per thread; four pixels make one 16-byte access

/// Unsigned sums may overflow and wrap around. The difference of two such sums is still correct.
template <int Count>
struct alignas(Count * sizeof(unsigned)) Words {
  unsigned at[Count];

  template <typename Function>
  [[nodiscard]] __device__ Words map(Function function) const {
    Words result;
#pragma unroll
    for (int i = 0; i < Count; ++i) result.at[i] = function(at[i]);
    return result;
  }

  __device__ Words operator+(Words other) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) other.at[i] += at[i];
    return other;
  }
  __device__ Words operator-(const Words& other) const {
    return *this + other.map([](unsigned word) { return -word; });
  }
};

/// A thread's four columns of the input. Outside the image it loads the four outermost pixels instead, which include
/// the border pixel that must be repeated.
class Columns {
 public:
  __device__ Columns(ImageView<const Rgba8> image, int x)
      : index_(min(max(x, 0), image.width - 1) / kColumns),
        top_(reinterpret_cast<const uint4*>(image.pixels) + index_),
        stride_(row_stride<Rgba8>(image.width) / kColumns),
        last_row_(image.height - 1),
        border_(x < 0 ? 0 : (image.width - 1) % kColumns),
        inside_(x < 0 ? 0 : image.width - x) {}

  /// The index of the group of four columns that this thread loads, counted from the left.
  [[nodiscard]] __device__ int index() const { return index_; }

  [[nodiscard]] __device__ Words<kColumns> load(int y) const {
    // This is a plain load because the compiler would move an __ldg() to after the barriers. Issued before them, its
    // latency is hidden while the thread waits there.
    const int offset = min(max(y, 0), last_row_) * stride_;
    const uint4 pixels = top_[offset];
    return {{pixels.x, pixels.y, pixels.z, pixels.w}};
  }

  template <typename Value>
  __device__ void repeat_border(Value (&values)[kColumns]) const {
    if (inside_ >= kColumns) return;
    Value repeated = values[0];
#pragma unroll
    for (int i = 1; i < kColumns; ++i) repeated = i == border_ ? values[i] : repeated;
#pragma unroll
    for (int i = 0; i < kColumns; ++i) values[i] = i < inside_ ? values[i] : repeated;
  }

 private:
  int index_;
  const uint4* top_;
  int stride_;
  int last_row_;
  int border_;
  int inside_;
};

}  // namespace kernelscope
