#pragma once

#include <algorithm>
#include <array>

#include "kernels/raytracer/geometry.h"
#include "kernels/runtime/image.h"

namespace kernelscope::raytracer {

inline constexpr int kNoTexture = -1;

/// Texture coordinates, measured from the top left as fractions of the width and height.
struct Uv {
  float u = 0;
  float v = 0;
};

enum class Wrap : std::uint8_t { kRepeat, kClamp, kMirror };

KS_HOST_DEVICE inline int wrapped(int texel, int size, Wrap wrap) {
  if (wrap == Wrap::kClamp) return std::min(std::max(texel, 0), size - 1);
  const int period = wrap == Wrap::kMirror ? 2 * size : size;
  const int within = ((texel % period) + period) % period;
  return within < size ? within : period - 1 - within;
}

/// Blends the four texels round a point; `fetch` takes a texel's index.
template <typename Fetch>
KS_HOST_DEVICE auto bilinear(Uv at, Size size, Wrap across, Wrap down, const Fetch& fetch) {
  constexpr float kFurthest = 1e9F;
  const auto texels = [](float fraction, int side) {
    return lesser(greater((fraction * static_cast<float>(side)) - 0.5F, -kFurthest), kFurthest);
  };
  const float x = texels(at.u, size.width);
  const float y = texels(at.v, size.height);
  const int left = wrapped(static_cast<int>(std::floor(x)), size.width, across);
  const int right = wrapped(static_cast<int>(std::floor(x)) + 1, size.width, across);
  const auto row = [&](int offset) {
    const std::size_t first =
        Size{size.width, wrapped(static_cast<int>(std::floor(y)) + offset, size.height, down)}.area();
    return mix(fetch(first + left), fetch(first + right), x - std::floor(x));
  };
  return mix(row(0), row(1), y - std::floor(y));
}

/// Takes a corner's Uv to a place in one texture.
struct UvTransform {
  Uv along_u{1, 0};
  Uv along_v{0, 1};
  Uv offset;

  [[nodiscard]] KS_HOST_DEVICE Uv operator()(Uv uv) const {
    return {(uv.u * along_u.u) + (uv.v * along_v.u) + offset.u, (uv.u * along_u.v) + (uv.v * along_v.v) + offset.v};
  }
};

/// A triangle's corners have up to this many sets of Uv.
inline constexpr int kUvSets = 2;
using UvSets = std::array<Uv, kUvSets>;

/// A picture among a scene's texels, and how it lies on a surface.
struct Texture {
  std::size_t first = 0;
  Size size;
  Wrap across = Wrap::kRepeat;
  Wrap down = Wrap::kRepeat;
  bool is_nearest = false;  // shows its texels as squares, rather than blend them
  bool uses_second_uv = false;
  UvTransform transform;

  [[nodiscard]] KS_HOST_DEVICE Uv place_of(const UvSets& uvs) const {
    return transform(uses_second_uv ? uvs[1] : uvs[0]);
  }

  /// Red, green, blue and alpha as stored, from 0 to 1.
  [[nodiscard]] KS_HOST_DEVICE Vec4f at(const Rgba8* texels, const UvSets& uvs) const {
    const auto middle_of_texel = [](float fraction, int side) {
      return (std::floor(fraction * static_cast<float>(side)) + 0.5F) / static_cast<float>(side);
    };
    Uv uv = place_of(uvs);
    if (is_nearest) uv = {middle_of_texel(uv.u, size.width), middle_of_texel(uv.v, size.height)};
    return bilinear(uv, size, across, down, [&](std::size_t index) {
      const Rgba8 texel = texels[first + index];
      return with_w(Vec3<int>{texel.r, texel.g, texel.b}.as<float>(), static_cast<float>(texel.a)) * (1 / 255.0F);
    });
  }
};

KS_HOST_DEVICE inline Vec3f from_srgb(Vec3f stored) {
  const auto linear = [](float level) {
    return level <= 0.04045F ? level / 12.92F : std::pow((level + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(stored.x), linear(stored.y), linear(stored.z)};
}

}  // namespace kernelscope::raytracer
