// What the pointer does in a scene.
#pragma once

#include <algorithm>

#include "app/core/frame.h"
#include "app/demos/raytracer/settings.h"
#include "kernels/raytracer/probe.h"

namespace kernelscope::raytracer {

inline double clamped(float value, Range range) { return std::clamp(widen(value), range.min, range.max); }

inline double focus_under(const Pointer& pointer, const Lens& lens, Size size, const DeviceScene& scene,
                          Kernel kernel) {
  const Ray ray =
      lens.ray(size, pointer.x * static_cast<float>(size.width), pointer.y * static_cast<float>(size.height));
  const float distance = cast_probes(scene.hierarchy(), kernel, std::array{Probe{ray}}).front().distance;
  return clamped(distance * dot(ray.direction, lens.forward), kFocusRange);
}

/// Moves a lamp parallel to the image plane. A lamp that is in view keeps up with the pointer.
inline Vec3d dragged(Vec3f lamp, const Pointer& pointer, const Lens& lens, Size size) {
  constexpr float kMinDepth = 1;  // so that a lamp beside or behind the eye still moves
  const float view_height = 2 * lens.half_height * std::max(std::abs(dot(lamp - lens.eye, lens.forward)), kMinDepth);
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  const Vec3f to = lamp + (((lens.right * (pointer.moved_x * aspect)) - (lens.up * pointer.moved_y)) * view_height);
  return {clamped(to.x, kLightRange), clamped(to.y, kLightRange), clamped(to.z, kLightRange)};
}

}  // namespace kernelscope::raytracer
