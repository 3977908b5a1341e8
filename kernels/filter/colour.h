// Pixels as the weighted means see them: red, green and blue in levels, with alpha left aside.
#pragma once

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

KS_HOST_DEVICE inline Vec3f colour_of(Rgba8 pixel) { return Vec3<std::uint8_t>{pixel.r, pixel.g, pixel.b}.as<float>(); }

/// Rounds to nearest.
KS_HOST_DEVICE inline Rgba8 pixel_of(Vec3f colour, std::uint8_t alpha) {
  const Vec3<std::uint8_t> levels = (colour + Vec3f{0.5F, 0.5F, 0.5F}).as<std::uint8_t>();
  return {levels.x, levels.y, levels.z, alpha};
}

/// Squared.
KS_HOST_DEVICE inline int distance_between(Rgba8 a, Rgba8 b) {
  const Vec3<int> difference{a.r - b.r, a.g - b.g, a.b - b.b};
  return dot(difference, difference);
}

}  // namespace kernelscope
