// Makes a filter's input from a picture. Both images have one size and are on `device`.
#pragma once

#include <cstdint>

#include "kernels/runtime/image.h"

namespace kernelscope {

struct Noise {
  double deviation = 0;  // with colors from 0 to 1
  std::uint64_t seed = 1;
  bool is_grey = false;  // the same in red, green and blue
  int white = kWhite8;
};

/// Nearly normal noise, the same on every device. Alpha is kept.
template <typename Pixel>
void add_noise(Device device, ImageView<const Pixel> in, const Noise& noise, ImageView<Pixel> out);

void make_grey(Device device, ImageView<const Rgba8> in, ImageView<Grey8> out);

/// For the screen. The levels of `in` run from 0 to `white`.
void round_to_8_bits(Device device, ImageView<const Rgba16> in, int white, ImageView<Rgba8> out);

}  // namespace kernelscope
