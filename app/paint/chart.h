// The building blocks of the compute demos' pictures. Colors are display values (not linear light), from 0 to 1.
#pragma once

#include "kernels/runtime/atomic.h"
#include "kernels/volume/shading.h"

namespace kernelscope::chart {

struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

/// In pixels, from the top left.
struct Rect {
  float left = 0;
  float top = 0;
  float width = 1;
  float height = 1;

  /// These convert from fractions of the rectangle's width and height to pixels, and back.
  [[nodiscard]] KS_HOST_DEVICE Point at(float across, float down) const {
    return {left + (across * width), top + (down * height)};
  }
  [[nodiscard]] KS_HOST_DEVICE Point fractions_at(Point point) const {
    return {(point.x - left) / width, (point.y - top) / height};
  }
  [[nodiscard]] KS_HOST_DEVICE bool holds(Point point) const {
    return point.x >= left && point.y >= top && point.x < left + width && point.y < top + height;
  }
  /// The rectangle between two corners, which are given as fractions of this one's width and height.
  [[nodiscard]] Rect part(Point from, Point to) const {
    return {left + (from.x * width), top + (from.y * height), (to.x - from.x) * width, (to.y - from.y) * height};
  }
  bool operator==(const Rect&) const = default;
};

KS_HOST_DEVICE constexpr Vec3f paper() { return {0.035F, 0.043F, 0.063F}; }
KS_HOST_DEVICE constexpr Vec3f plot_paper() { return {0.06F, 0.073F, 0.105F}; }

/// A color scale that is bright over its whole range, for telling things apart.
KS_HOST_DEVICE inline Vec3f spectrum(float fraction) {
  return ramp(fraction, {0.5F, 0.35F, 1.0F}, {0.2F, 0.6F, 1.0F}, {0.25F, 0.92F, 0.68F}, {1.0F, 0.78F, 0.28F},
              {1.0F, 0.36F, 0.38F});
}

/// Accumulates the light of many dots. Each pixel sums their weights and their weighted shades as two integers packed
/// into one word. Integer addition is exact, so the order in which threads add their dots does not matter.
struct Light {
  static constexpr float kFull = 256;
  static constexpr unsigned kShadeShift = 32;

  unsigned long long* sums = nullptr;
  Size size;

  /// `shade` picks from the spectrum.
  KS_HOST_DEVICE void add(Point point, float weight, float shade) const {
    const float x = point.x - 0.5F;
    const float y = point.y - 0.5F;
    const bool is_inside =
        x >= 0 && y >= 0 && x < static_cast<float>(size.width - 1) && y < static_cast<float>(size.height - 1);
    if (!is_inside) return;
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    for (int corner = 0; corner < 4; ++corner) {
      const Position pixel{column + (corner % 2), row + (corner / 2)};
      const float near_x = 1 - std::abs(x - static_cast<float>(pixel.x));
      const float near_y = 1 - std::abs(y - static_cast<float>(pixel.y));
      const auto amount = static_cast<unsigned>(kFull * weight * near_x * near_y);
      const auto shaded = static_cast<unsigned>(static_cast<float>(amount) * shade);
      const std::size_t index = Size{size.width, pixel.y}.area() + pixel.x;
      if (amount > 0) atomic_add(sums[index], amount + (static_cast<unsigned long long>(shaded) << kShadeShift));
    }
  }

  /// Adds a square of dots, to keep points visible when there are few of them.
  KS_HOST_DEVICE void add(Point point, int side, float weight, float shade) const {
    const float reach = static_cast<float>(side - 1) / 2;
    for (int dot = 0; dot < side * side; ++dot) {
      const Position place = position_of(dot, side);
      add({point.x - reach + static_cast<float>(place.x), point.y - reach + static_cast<float>(place.y)}, weight,
          shade);
    }
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f over(Vec3f ground, Point pixel) const {
    const unsigned long long sum = sums[Size{size.width, static_cast<int>(pixel.y)}.area() + static_cast<int>(pixel.x)];
    if (sum == 0) return ground;
    const auto weight = static_cast<float>(static_cast<unsigned>(sum));
    const float level = weight / (weight + kFull);
    const float glare = 0.55F * level * level * level * level;
    const Vec3f tint = spectrum(static_cast<float>(static_cast<unsigned>(sum >> kShadeShift)) / weight);
    return mix(ground, mix(tint, Vec3f{1, 1, 1}, glare), std::sqrt(level));
  }
};

/// Returns a Light of `size` that is stored in `memory` and cleared to zero.
inline Light cleared_light(Device device, Size size, Buffer<unsigned long long>& memory) {
  memory.grow_to(device, size.area());
  fill_bytes(device, memory.data(), 0, size.area() * sizeof(unsigned long long));
  return {memory.data(), size};
}

/// Alpha-blends `ink` over `image`.
void stamp(Device device, ImageView<const Rgba8> ink, ImageView<Rgba8> image);

}  // namespace kernelscope::chart
