// The order in which pixels get their samples. The picture is cut into 8x8 tiles, and a pixel's place in its tile is
// its phase. Phases follow Bayer's dither, so the first few already cover the whole picture, coarsely and evenly.
#pragma once

#include <cstddef>

#include "kernels/runtime/image.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::raytracer {

inline constexpr int kTileSide = 8;
inline constexpr int kPhases = kTileSide * kTileSide;

struct Pixel {
  int x = 0;
  int y = 0;
};

KS_HOST_DEVICE constexpr Size tiles_of(Size size) {
  return {divide_up(size.width, kTileSide), divide_up(size.height, kTileSide)};
}

/// Each two bits of a phase, from the lowest, pick a quarter: top left, bottom right, top right, bottom left.
KS_HOST_DEVICE constexpr Pixel place_in_tile(int phase) {
  Pixel place;
  for (int side = kTileSide / 2; side > 0; side /= 2, phase >>= 2) {
    place.x += ((phase ^ (phase >> 1)) & 1) * side;
    place.y += (phase & 1) * side;
  }
  return place;
}

KS_HOST_DEVICE constexpr int phase_of(Pixel pixel) {
  int phase = 0;
  for (int bit = 0; (1 << bit) < kTileSide; ++bit) {
    phase = (phase << 2) | ((((pixel.x ^ pixel.y) >> bit) & 1) << 1) | ((pixel.y >> bit) & 1);
  }
  return phase;
}

/// The pixel to show in place of `pixel` when only the first `phases` phases have samples. That is the pixel itself if
/// it has one, and otherwise the corner of the smallest enclosing square whose corner has one.
KS_HOST_DEVICE constexpr Pixel placeholder_for(Pixel pixel, int phases) {
  for (int side = 2; side <= kTileSide && phase_of(pixel) >= phases; side *= 2) {
    pixel = {pixel.x & -side, pixel.y & -side};
  }
  return pixel;
}

}  // namespace kernelscope::raytracer
