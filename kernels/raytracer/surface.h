// What a ray finds where it hits a shape.
#pragma once

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

/// Both normals are on the ray's side.
struct Surface {
  Vec3f point;
  Vec3f normal;
  Vec3f shading_normal;
  float clearance;  // more than the rounding error of `point`, and of a test of the shape from there
  Vec3f weights;    // of a triangle's corners
  bool is_outside;

  /// Starts just off the surface, so that it does not hit it again at once.
  [[nodiscard]] KS_HOST_DEVICE Ray ray_towards(Vec3f direction) const {
    return {point + (normal * std::copysign(clearance, dot(direction, normal))), direction};
  }
};

KS_HOST_DEVICE inline Surface surface_at(const SceneView& scene, const Shape& shape, const Ray& ray, float distance) {
  constexpr float kOfSize = 1e-5F;
  constexpr float kOfPlace = 4e-7F;
  Vec3f point = ray.origin + (ray.direction * distance);
  float clearance = kOfSize * (largest(magnitudes(point)) + largest(magnitudes(shape.a)) + distance);
  Vec3f weights;
  if (shape.kind == ShapeKind::kTriangle) {
    // The point is interpolated from the corners, so it lies on the triangle however long the ray was. It is moved
    // slightly towards the middle, because at a concave edge its clearance could otherwise push it through the next
    // wall.
    constexpr float kInwards = 6e-5F;
    weights = Sight(ray).corner_weights(shape);
    weights = mix(weights / (weights.x + weights.y + weights.z), Vec3f{1, 1, 1} / 3.0F, kInwards);
    const Vec3f to_b = shape.b - shape.a;
    const Vec3f to_c = shape.c - shape.a;
    point = shape.a + ((to_b * weights.y) + (to_c * weights.z));
    clearance = (kOfPlace * largest(magnitudes(point))) + (kOfSize / 2 * largest(magnitudes(to_b) + magnitudes(to_c)));
  }
  const Vec3f outward = outward_normal(shape, point);
  const bool is_outside = dot(outward, ray.direction) < 0;
  const Vec3f normal = is_outside ? outward : -outward;
  Surface surface{point, normal, normal, clearance, weights, is_outside};
  if (shape.first_normal == kFlatShaded) return surface;

  const Vec3f* normals = scene.normals + shape.first_normal;
  const Vec3f blend = normalize((normals[0] * weights.x) + (normals[1] * weights.y) + (normals[2] * weights.z));
  const Vec3f smooth = dot(blend, normal) < 0 ? -blend : blend;
  if (dot(smooth, ray.direction) < 0) surface.shading_normal = smooth;  // near an outline it can face away
  return surface;
}

}  // namespace kernelscope::raytracer
