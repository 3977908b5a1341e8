// Pixels as the weighted means see them: red, green and blue in levels, and a weight that comes from alpha.
#pragma once

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

template <typename Pixel>
KS_HOST_DEVICE Vec3f color_of(Pixel pixel) {
  return Vec3<decltype(pixel.r)>{pixel.r, pixel.g, pixel.b}.template as<float>();
}

// The fast filters count every pixel in full. The general ones weight it by its alpha.
KS_HOST_DEVICE constexpr float weight_of(Rgba8 /*pixel*/) { return 1; }
KS_HOST_DEVICE constexpr float weight_of(Rgba16 pixel) { return pixel.a; }

/// Rounds to nearest.
KS_HOST_DEVICE inline Rgba8 pixel_of(Vec3f color, std::uint8_t alpha) {
  const Vec3<std::uint8_t> levels = (color + Vec3f{0.5F, 0.5F, 0.5F}).as<std::uint8_t>();
  return {levels.x, levels.y, levels.z, alpha};
}

/// At 16 bits, rounding error can push white above the highest level, so this overload also clamps.
KS_HOST_DEVICE inline Rgba16 pixel_of(Vec3f color, std::uint16_t alpha) {
  const auto level = [](float value) { return static_cast<std::uint16_t>(std::min(value + 0.5F, 65535.0F)); };
  return {level(color.x), level(color.y), level(color.z), alpha};
}

/// The squared distance between two colors.
KS_HOST_DEVICE inline int distance_between(Rgba8 a, Rgba8 b) {
  const Vec3<int> difference{a.r - b.r, a.g - b.g, a.b - b.b};
  return dot(difference, difference);
}

/// The color of a fully transparent pixel is meaningless, so its distance from any pixel is 0.
KS_HOST_DEVICE inline std::int64_t distance_between(Rgba16 a, Rgba16 b) {
  const Vec3<std::int64_t> difference{a.r - b.r, a.g - b.g, a.b - b.b};
  return a.a == 0 || b.a == 0 ? 0 : dot(difference, difference);
}

}  // namespace kernelscope
