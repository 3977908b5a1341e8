// Rays, the three kinds of shape, and where they meet.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernels/runtime/portable.h"
#include "kernels/runtime/vector.h"

namespace kernelscope::raytracer {

inline constexpr float kPi = std::numbers::pi_v<float>;
/// The distance of a miss.
inline constexpr float kFar = 1e30F;

// One instruction on either device; on the CPU, fmin and fmax are library calls.
#ifdef __CUDA_ARCH__
__device__ inline float lesser(float a, float b) { return fminf(a, b); }
__device__ inline float greater(float a, float b) { return fmaxf(a, b); }
#else
KS_HOST_DEVICE inline float lesser(float a, float b) { return a < b ? a : b; }
KS_HOST_DEVICE inline float greater(float a, float b) { return a > b ? a : b; }
#endif

KS_HOST_DEVICE inline float square(float value) { return value * value; }
KS_HOST_DEVICE inline float smallest(Vec3f v) { return lesser(lesser(v.x, v.y), v.z); }
KS_HOST_DEVICE inline float largest(Vec3f v) { return greater(greater(v.x, v.y), v.z); }
KS_HOST_DEVICE inline Vec3f magnitudes(Vec3f v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

/// Finite even for 0, so that a ray along a box's face never computes 0 times infinity.
KS_HOST_DEVICE inline float reciprocal(float value) {
  constexpr float kTiny = 1e-20F;
  return 1 / std::copysign(greater(std::abs(value), kTiny), value);
}
KS_HOST_DEVICE inline Vec3f reciprocal(Vec3f v) { return {reciprocal(v.x), reciprocal(v.y), reciprocal(v.z)}; }

struct Ray {
  Vec3f origin;
  Vec3f direction;  // a unit vector
};

enum class ShapeKind : std::uint8_t { kSphere, kBox, kTriangle };

inline constexpr int kFlatShaded = -1;

/// One size for every kind, so that a BVH leaf is a run of them and each is three 16-byte loads.
///
///             a        b            c
///   sphere    centre   x: radius
///   box       centre   half sides   its own x axis, which is level: boxes turn about y
///   triangle  the corners, anticlockwise seen from the front
struct alignas(16) Shape {
  Vec3f a;
  ShapeKind kind = ShapeKind::kSphere;
  Vec3f b;
  int material = 0;
  Vec3f c;
  int first_normal = kFlatShaded;  // of a smooth triangle's three

  [[nodiscard]] KS_HOST_DEVICE float radius() const { return b.x; }
  [[nodiscard]] KS_HOST_DEVICE Vec3f into_box(Vec3f v) const {
    return {(v.x * c.x) + (v.z * c.z), v.y, (v.z * c.x) - (v.x * c.z)};
  }
  [[nodiscard]] KS_HOST_DEVICE Vec3f out_of_box(Vec3f v) const {
    return {(v.x * c.x) - (v.z * c.z), v.y, (v.z * c.x) + (v.x * c.z)};
  }
  /// A triangle's normal, as long as twice its area.
  [[nodiscard]] KS_HOST_DEVICE Vec3f area_normal() const { return cross(b - a, c - a); }
};

KS_HOST_DEVICE inline float first_ahead(float entry, float exit) {
  if (entry > 0) return entry;
  return exit > 0 ? exit : kFar;
}

KS_HOST_DEVICE inline float distance_to_sphere(const Shape& sphere, const Ray& ray) {
  // Measured from the closest approach, because the textbook discriminant cancels for a small, far sphere.
  const Vec3f to_centre = sphere.a - ray.origin;
  const float closest = dot(to_centre, ray.direction);
  const Vec3f gap = to_centre - (ray.direction * closest);
  const float half_chord_squared = square(sphere.radius()) - dot(gap, gap);
  if (half_chord_squared < 0) return kFar;
  const float half_chord = std::sqrt(half_chord_squared);
  return first_ahead(closest - half_chord, closest + half_chord);
}

KS_HOST_DEVICE inline float distance_to_box(const Shape& box, const Ray& ray) {
  const Vec3f inverse = reciprocal(box.into_box(ray.direction));
  const Vec3f middle = box.into_box(box.a - ray.origin) * inverse;
  const Vec3f half_span = box.b * magnitudes(inverse);
  const float entry = largest(middle - half_span);
  const float exit = smallest(middle + half_span);
  return entry <= exit ? first_ahead(entry, exit) : kFar;
}

/// Where a ray crosses a triangle's plane: at a + u (b - a) + v (c - a).
struct Crossing {
  float distance, u, v;
};

/// Möller and Trumbore's method. A ray in the plane gives infinities or NaN, which no caller accepts.
KS_HOST_DEVICE inline Crossing cross_plane(const Shape& triangle, const Ray& ray) {
  const Vec3f edge_b = triangle.b - triangle.a;
  const Vec3f edge_c = triangle.c - triangle.a;
  const Vec3f from_a = ray.origin - triangle.a;
  const Vec3f across_c = cross(ray.direction, edge_c);
  const Vec3f across_b = cross(from_a, edge_b);
  const float scale = 1 / dot(edge_b, across_c);
  return {dot(edge_c, across_b) * scale, dot(from_a, across_c) * scale, dot(ray.direction, across_b) * scale};
}

KS_HOST_DEVICE inline float distance_to_triangle(const Shape& triangle, const Ray& ray) {
  const Crossing at = cross_plane(triangle, ray);
  return at.u >= 0 && at.v >= 0 && at.u + at.v <= 1 && at.distance > 0 ? at.distance : kFar;
}

/// To the first point of either face that lies ahead; kFar if there is none.
KS_HOST_DEVICE inline float distance_to(const Shape& shape, const Ray& ray) {
  if (shape.kind == ShapeKind::kTriangle) return distance_to_triangle(shape, ray);
  return shape.kind == ShapeKind::kSphere ? distance_to_sphere(shape, ray) : distance_to_box(shape, ray);
}

/// The unit normal on the outside, or front, at a point of the surface.
KS_HOST_DEVICE inline Vec3f outward_normal(const Shape& shape, Vec3f point) {
  if (shape.kind == ShapeKind::kTriangle) return normalize(shape.area_normal());
  if (shape.kind == ShapeKind::kSphere) return normalize(point - shape.a);
  const Vec3f local = shape.into_box(point - shape.a);
  const Vec3f beyond = magnitudes(local) - shape.b;
  if (beyond.y >= greater(beyond.x, beyond.z)) return {0, std::copysign(1.0F, local.y), 0};
  return shape.out_of_box(beyond.x >= beyond.z ? Vec3f{std::copysign(1.0F, local.x), 0, 0}
                                               : Vec3f{0, 0, std::copysign(1.0F, local.z)});
}

}  // namespace kernelscope::raytracer
