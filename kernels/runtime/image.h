// Images in a device's memory, top row first.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/portable.h"

namespace kernelscope {

using Grey8 = std::uint8_t;

struct alignas(4) Rgba8 {
  std::uint8_t r, g, b, a;

  bool operator==(const Rgba8&) const = default;
};

struct alignas(8) Rgba16 {
  std::uint16_t r, g, b, a;

  bool operator==(const Rgba16&) const = default;
};

inline constexpr int kWhite8 = 255;
inline constexpr int kWhite16 = 65535;

/// The nearest 8-bit pixel to one whose levels run from 0 to `white`.
KS_HOST_DEVICE constexpr Rgba8 rounded_to_8_bits(Rgba16 pixel, int white = kWhite16) {
  const auto level = [white](int from) { return static_cast<std::uint8_t>(((from * kWhite8) + (white / 2)) / white); };
  return {level(pixel.r), level(pixel.g), level(pixel.b), level(pixel.a)};
}

KS_HOST_DEVICE constexpr std::uint16_t grey_of(Rgba16 pixel) {
  return static_cast<std::uint16_t>(((299 * pixel.r) + (587 * pixel.g) + (114 * pixel.b) + 500) / 1000);
}

KS_HOST_DEVICE constexpr Grey8 grey_of(Rgba8 pixel) {
  return static_cast<Grey8>(((299 * pixel.r) + (587 * pixel.g) + (114 * pixel.b) + 500) / 1000);
}

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] KS_HOST_DEVICE constexpr std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  bool operator==(const Size&) const = default;
};

struct Position {
  int x = 0;
  int y = 0;
};

/// The column and row of element `index` in row-major order. It uses 32-bit division, which is far cheaper than 64-bit
/// division and is safe because no image has 2³² pixels.
KS_HOST_DEVICE constexpr Position position_of(std::size_t index, int width) {
  const auto place = static_cast<unsigned>(index);
  const auto columns = static_cast<unsigned>(width);
  return {static_cast<int>(place % columns), static_cast<int>(place / columns)};
}

/// The distance in pixels from the start of one row to the next. Rows are padded to a multiple of 32 bytes (one GPU
/// memory sector), so that tuned kernels can use aligned 16-byte accesses at any image width. Kernels may write to the
/// padding; its contents mean nothing.
template <typename Pixel>
KS_HOST_DEVICE constexpr int row_stride(int width) {
  constexpr int kSectorBytes = 32;
  return round_up(width, kSectorBytes / static_cast<int>(sizeof(Pixel)));
}

template <typename Pixel>
constexpr std::size_t padded_area(Size size) {
  return Size{row_stride<Pixel>(size.width), size.height}.area();
}

/// Does not own its pixels.
template <typename Pixel>
struct ImageView {
  Pixel* pixels = nullptr;
  int width = 0;
  int height = 0;

  [[nodiscard]] KS_HOST_DEVICE Size size() const { return {width, height}; }
  [[nodiscard]] KS_HOST_DEVICE Pixel* row(int y) const {
    return pixels + (static_cast<std::ptrdiff_t>(y) * row_stride<Pixel>(width));
  }
  [[nodiscard]] KS_HOST_DEVICE Pixel& at(int x, int y) const { return row(y)[x]; }
  /// Coordinates outside the image are moved to the nearest edge, so the border pixels appear to repeat.
  [[nodiscard]] KS_HOST_DEVICE Pixel* clamped_row(int y) const { return row(std::min(std::max(y, 0), height - 1)); }
  [[nodiscard]] KS_HOST_DEVICE Pixel& clamped(int x, int y) const {
    return clamped_row(y)[std::min(std::max(x, 0), width - 1)];
  }
  [[nodiscard]] ImageView<const Pixel> read_only() const { return {pixels, width, height}; }
};

/// Drops the padding from the rows of a downloaded image.
template <typename Pixel>
std::vector<Pixel> without_padding(std::vector<Pixel> padded, Size size) {
  const ImageView<Pixel> view{padded.data(), size.width, size.height};
  if (padded.size() == size.area()) return padded;
  for (int y = 1; y < size.height; ++y) {
    std::copy(view.row(y), view.row(y) + size.width, padded.data() + Size{size.width, y}.area());
  }
  padded.resize(size.area());
  return padded;
}

template <typename Pixel>
class Image {
 public:
  Image() = default;
  /// The pixel values are undefined. The padding is initialized, because it is read and copied along with the pixels.
  Image(Device device, Size size) : size_(size), buffer_(device, padded_area<Pixel>(size)) {
    if (buffer_.size() != size.area()) buffer_.fill_with_byte(0);
  }
  /// `pixels` are on the host, without padding.
  Image(Device device, Size size, std::span<const Pixel> pixels) : Image(device, size) {
    copy_rows(device, buffer_.data(), row_stride<Pixel>(size.width) * sizeof(Pixel), pixels.data(),
              size.width * sizeof(Pixel), size.height);
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] ImageView<Pixel> view() { return {buffer_.data(), size_.width, size_.height}; }
  [[nodiscard]] ImageView<const Pixel> read_only() const { return {buffer_.data(), size_.width, size_.height}; }
  [[nodiscard]] Buffer<Pixel>& buffer() { return buffer_; }
  [[nodiscard]] const Buffer<Pixel>& buffer() const { return buffer_; }
  /// Copies the pixels to the host, leaving out the row padding.
  [[nodiscard]] std::vector<Pixel> download() const { return without_padding(buffer_.download(), size_); }

 private:
  Size size_;
  Buffer<Pixel> buffer_;
};

}  // namespace kernelscope
