// The light sources: the sky, and emissive shapes. To "aim" at a light is to sample it directly with a shadow ray.
#pragma once

#include <cmath>

#include "kernels/raytracer/geometry.h"
#include "kernels/raytracer/material.h"
#include "kernels/raytracer/sampler.h"

namespace kernelscope::raytracer {

/// The sky is smooth enough that rays sampled from materials find its light with little noise, so it is not aimed at.
struct Sky {
  Vec3f zenith, horizon, nadir;
  Vec3f glow;  // two broad patches, about `glow_direction` and its opposite
  Vec3f glow_direction{0, 1, 0};

  static Sky uniform(Vec3f radiance) { return {radiance, radiance, radiance}; }

  [[nodiscard]] KS_HOST_DEVICE Vec3f radiance(Vec3f direction) const {
    const float haze = square(square(square(1 - std::abs(direction.y))));
    const float nearness = square(square(square(dot(direction, glow_direction))));
    return mix(direction.y > 0 ? zenith : nadir, horizon, haze) + (glow * nearness);
  }
};

/// The probability of aiming at a shape is proportional to this. Emissive boxes, textures and shapes with alpha are
/// never aimed at, and are found only by rays sampled from materials.
KS_HOST_DEVICE inline float light_power(const Shape& shape, const Material& material) {
  if (shape.kind == ShapeKind::kBox || shape.has_alpha || material.glow_texture != kNoTexture) return 0;
  const Vec3f emission = material.emission;
  const float area =
      shape.kind == ShapeKind::kSphere ? 4 * kPi * square(shape.radius()) : length(shape.area_normal()) / 2;
  return area * (emission.x + emission.y + emission.z);
}

/// 1 minus the cosine of the cone that a sphere fills; 0 from inside it.
KS_HOST_DEVICE inline float cone_depth(const Shape& sphere, Vec3f from) {
  const float sine_squared = square(sphere.radius()) / dot(sphere.a - from, sphere.a - from);
  return sine_squared < 1 ? sine_squared / (1 + std::sqrt(1 - sine_squared)) : 0;
}

/// A direction from `from` to a glowing shape: uniform over a sphere's cone, or over a triangle's area.
KS_HOST_DEVICE inline Vec3f aim_at(const Shape& light, Vec3f from, const Draw& draw) {
  if (light.kind == ShapeKind::kSphere) {
    return Basis(normalize(light.a - from)).to_world(on_cap(cone_depth(light, from), draw));
  }
  return normalize(mix(light.a, mix(light.b, light.c, draw.v), std::sqrt(draw.u)) - from);
}

/// The density, in solid angle, of aim_at() giving a ray that hits the light at `distance`; 0 on its dark side.
KS_HOST_DEVICE inline float aim_density(const Shape& light, bool glows_behind, const Ray& ray, float distance) {
  if (light.kind == ShapeKind::kSphere) {
    const float depth = cone_depth(light, ray.origin);
    return depth > 0 ? 1 / (2 * kPi * depth) : 0;
  }
  const float seen_area = -dot(light.area_normal(), ray.direction) / 2;
  return seen_area > 0 || (glows_behind && seen_area < 0) ? square(distance) / std::abs(seen_area) : 0;
}

/// The glowing shapes, in a device's memory.
struct LightsView {
  const Shape* shapes = nullptr;
  const float* powers_so_far = nullptr;  // of each light and those before it
  int count = 0;
  float total_power = 0;

  /// One light, picked in proportion to its power.
  [[nodiscard]] KS_HOST_DEVICE Shape pick(float choice) const {
    int low = 0;
    int high = count - 1;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (powers_so_far[middle] > choice * total_power) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return shapes[low];
  }

  /// The probability density of picking `shape` and then aiming `ray` at it.
  [[nodiscard]] KS_HOST_DEVICE float density(const Shape& shape, const Material& material, const Ray& ray,
                                             float distance) const {
    const float power = light_power(shape, material);
    return power > 0 ? power / total_power * aim_density(shape, material.glows_behind, ray, distance) : 0;
  }
};

}  // namespace kernelscope::raytracer
