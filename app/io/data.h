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
};

/// Top row first.
struct DeepPicture {
  Size size;
  std::vector<std::uint16_t> samples;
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
