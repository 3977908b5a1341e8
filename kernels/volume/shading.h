// How the ray-cast pictures look. Colors are linear until pixel_of().
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

KS_HOST_DEVICE inline float clamp01(float value) { return std::min(std::max(0.0F, value), 1.0F); }

KS_HOST_DEVICE inline Rgba8 pixel_of(Vec3f light) {
  const auto level = [](float part) { return static_cast<std::uint8_t>(std::rint(255 * std::sqrt(clamp01(part)))); };
  return {level(light.x), level(light.y), level(light.z), 255};
}

KS_HOST_DEVICE inline Vec3f light_of(Rgba8 pixel) {
  const Vec3f fraction =
      Vec3f{static_cast<float>(pixel.r), static_cast<float>(pixel.g), static_cast<float>(pixel.b)} / 255.0F;
  return fraction * fraction;
}

/// A dim pool of light; `ahead` is a pixel's point at depth 1.
KS_HOST_DEVICE inline Vec3f backdrop(Vec3f ahead) {
  const float pool = 1 / (1 + (12 * ((ahead.x * ahead.x) + (ahead.y * ahead.y))));
  const Vec3f tone = mix(Vec3f{0.01F, 0.012F, 0.025F}, Vec3f{0.085F, 0.11F, 0.19F}, pool);
  return tone * tone;
}

/// Over the viewer's left shoulder, in the camera's own axes.
KS_HOST_DEVICE constexpr Vec3f to_key_light() { return {-0.52F, -0.72F, -0.46F}; }

/// A warm key light, of which the fraction `reaching` arrives, and a cool fill light. Directions are in camera space.
KS_HOST_DEVICE inline Vec3f lit(Vec3f albedo, Vec3f normal, Vec3f to_eye, float reaching = 1) {
  const float key = reaching * std::max(dot(normal, to_key_light()), 0.0F);
  const float fill = (0.55F * std::abs(dot(normal, to_eye))) + (0.25F * (1 - normal.y));
  float highlight = std::max(dot(normal, normalize(to_eye + to_key_light())), 0.0F);
  for (int squaring = 0; squaring < 5; ++squaring) highlight *= highlight;
  return (albedo * ((Vec3f{1.0F, 0.92F, 0.8F} * (0.85F * key)) + (Vec3f{0.17F, 0.21F, 0.3F} * fill))) +
         (Vec3f{0.16F, 0.15F, 0.13F} * (reaching * highlight));
}

/// Through five colors, as `fraction` goes from 0 to 1.
KS_HOST_DEVICE inline Vec3f ramp(float fraction, Vec3f first, Vec3f second, Vec3f third, Vec3f fourth, Vec3f fifth) {
  const float place = 4 * clamp01(fraction);
  if (place < 2) return place < 1 ? mix(first, second, place) : mix(second, third, place - 1);
  return place < 3 ? mix(third, fourth, place - 2) : mix(fourth, fifth, place - 3);
}

/// Bilinear, with the pictures' edges aligned.
void enlarge(Device device, ImageView<const Rgba8> small, ImageView<Rgba8> large, Buffer<Rgba8>& scratch);

/// From dark to white, for magnitudes.
KS_HOST_DEVICE inline Vec3f heat(float fraction) {
  return ramp(fraction, {0.06F, 0.09F, 0.2F}, {0.12F, 0.27F, 0.55F}, {0.13F, 0.68F, 0.62F}, {1.0F, 0.74F, 0.3F},
              {1.0F, 0.97F, 0.9F});
}

KS_HOST_DEVICE inline Rgba8 opaque(Vec3f color) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
  const auto level = [](float part) { return static_cast<std::uint8_t>((255 * clamp01(part)) + 0.5F); };
  return {level(color.x), level(color.y), level(color.z), 255};
}

}  // namespace kernelscope
