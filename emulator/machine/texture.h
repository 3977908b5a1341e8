// What a texture object or a surface object stands for.
#pragma once

#include "emulator/machine/card.h"

namespace kernelscope::emulator {

struct Texture {
  enum class Shape : std::uint8_t { kPlain, kLayered, kCube };  // the last two count their layers or faces as the depth
  enum class Addressing : std::uint8_t { kWrap, kClamp, kMirror, kBorder };

  Word address = 0;  // of the first texel, in global memory
  Dim3 size{1, 1, 1};
  Word row_bytes = 0;  // a slice is size[1] such rows
  Shape shape = Shape::kPlain;
  Type channel = kF32;
  int channels = 1;

  std::array<Addressing, 3> addressing{};
  std::array<float, 4> border{};
  bool has_normalized_coordinates = false;
  bool is_filtered = false;
  bool reads_normalized_floats = false;  // integers come back scaled to 0..1, or -1..1 if signed
  bool is_linear_memory = false;         // for tex1Dfetch, which gives zeros outside the array
};

}  // namespace kernelscope::emulator
