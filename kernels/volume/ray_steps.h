// Walking a ray through a sampled field. Distances are in voxels.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/volume/field.h"

namespace kernelscope {

/// A part of a ray.
struct Stretch {
  float from = 0;
  float to = 0;

  [[nodiscard]] KS_HOST_DEVICE bool is_empty() const { return !(from < to); }
};

struct GridRay {
  Vec3f origin;
  Vec3f direction;  // a unit vector

  [[nodiscard]] KS_HOST_DEVICE Vec3f at(float distance) const { return origin + (direction * distance); }

  /// The part that is ahead of the origin and inside a box.
  [[nodiscard]] KS_HOST_DEVICE Stretch within(Vec3f low, Vec3f high) const {
    Stretch inside{0, INFINITY};
    const auto clip = [&](float start, float slope, float least, float most) {
      const float inverse = 1 / slope;
      const float first = (least - start) * inverse;
      const float second = (most - start) * inverse;
      // In this order of arguments, the NaN of a ray that lies in a face is ignored.
      inside = {std::max(inside.from, std::min(first, second)), std::min(inside.to, std::max(first, second))};
    };
    clip(origin.x, direction.x, low.x, high.x);
    clip(origin.y, direction.y, low.y, high.y);
    clip(origin.z, direction.z, low.z, high.z);
    return inside;
  }
};

/// The result of sampling a field at one point on a ray.
struct RaySample {
  float value;   // positive outside the surface; NaN where unknown
  float stride;  // how far the ray may go before it looks again
};

/// Where `sample_at(distance)` first falls from positive to zero or less, or NaN.
template <typename SampleAt>
KS_HOST_DEVICE float first_crossing(Stretch stretch, const SampleAt& sample_at) {
  constexpr int kMaxStrides = 1 << 14;  // far from the origin a stride may be lost in rounding
  float before = NAN;
  float behind = stretch.from;
  float ahead = stretch.from;
  for (int stride = 0; stride < kMaxStrides && behind < stretch.to; ++stride) {
    const RaySample here = sample_at(ahead);
    if (before > 0 && here.value <= 0) {
      // Two rounds of false position.
      const float guess = behind + ((ahead - behind) * before / (before - here.value));
      const float found = sample_at(guess).value;
      if (found > 0) return guess + ((ahead - guess) * found / (found - here.value));
      return found < 0 ? behind + ((guess - behind) * before / (before - found)) : guess;
    }
    before = here.value;
    behind = ahead;
    ahead = std::min(ahead + here.stride, stretch.to);
  }
  return NAN;
}

/// The gradient of `value(place)`, by central differences over `reach`, or one-sided differences where a side is NaN.
template <typename Place, typename Reach, typename Value>
KS_HOST_DEVICE Vec3f gradient_at(Place place, Reach reach, float here, const Value& value) {
  const auto slope = [&](Place step) {
    const float behind = value(place - step);
    const float ahead = value(place + step);
    if (std::isnan(behind)) return std::isnan(ahead) ? 0 : ahead - here;
    return std::isnan(ahead) ? here - behind : (ahead - behind) / 2;
  };
  return {slope({reach, 0, 0}), slope({0, reach, 0}), slope({0, 0, reach})};
}

/// `fallback` if the vector is zero or not finite.
KS_HOST_DEVICE inline Vec3f unit_or(Vec3f vector, Vec3f fallback) {
  const float largest = std::fmax(std::fmax(std::abs(vector.x), std::abs(vector.y)), std::abs(vector.z));
  // Scaled first, since a field's values may be too large or too small to square.
  const Vec3f unit = normalize(Vec3f{vector.x / largest, vector.y / largest, vector.z / largest});
  return std::isfinite(unit.x + unit.y + unit.z) ? unit : fallback;
}

}  // namespace kernelscope
