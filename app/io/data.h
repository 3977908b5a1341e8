// What files hold and demos hand over, on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "kernels/runtime/image.h"
#include "kernels/volume/mesh.h"

namespace kernelscope {

/// Top row first, without padding. A grey picture has r = g = b; an opaque one has a = 255.
struct Picture {
  Size size;
  std::vector<Rgba8> pixels;
  bool is_grey = false;
  bool has_alpha = false;
  /// Whether it has 16 bits a channel. Those are then in `deep_pixels`, and `pixels` has them rounded.
  bool is_deep = false;
  std::vector<Rgba16> deep_pixels{};
  std::string profile{};         // an ICC profile for RGB or for grey; empty means sRGB
  bool has_metadata = false;     // its file had EXIF or XMP, which is not kept
  bool has_more_frames = false;  // its file was an animation, or had several pages
};

/// In C order.
struct Array {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};

/// In C order. For integers that a float would round.
struct WholeArray {
  std::vector<std::size_t> shape;
  std::variant<std::vector<std::uint32_t>, std::vector<std::uint64_t>> values{};
};

/// Row after row.
struct Table {
  std::vector<std::string> columns;
  std::vector<double> cells;
  std::string failure{};  // if some rows hold no result: why. The run writes them, and then ends with status 1
};

/// In C order, with its numbers as NumPy holds them, little-endian.
struct TypedArray {
  std::vector<std::size_t> shape;
  char kind = 'u';  // b, i, u or f
  std::size_t width = 4;
  std::string bytes{};

  [[nodiscard]] std::size_t count() const { return bytes.size() / width; }
};

/// A file's contents, for a format that its demo writes itself.
struct Encoded {
  std::string bytes;
};

using Data = std::variant<Picture, Array, Table, WholeArray, Mesh, TypedArray, Encoded>;

}  // namespace kernelscope
