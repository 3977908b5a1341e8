// Rays, the three kinds of shape, and where they intersect.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernels/runtime/portable.h"
#include "kernels/runtime/vector.h"

// Keeps the GPU's compiler from making copies of the loop that follows, which would crowd the instruction cache.
#ifdef __CUDA_ARCH__
#define KS_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define KS_DO_NOT_UNROLL
#endif

namespace kernelscope::raytracer {

inline constexpr float kPi = std::numbers::pi_v<float>;
/// The distance of a miss.
inline constexpr float kFar = 1e30F;

// One instruction on either device; on the CPU, fmin and fmax are library calls.
#ifdef __CUDA_ARCH__
KS_HOST_DEVICE inline float lesser(float a, float b) { return fminf(a, b); }
KS_HOST_DEVICE inline float greater(float a, float b) { return fmaxf(a, b); }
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
  const float divisor = std::copysign(greater(std::abs(value), kTiny), value);
#ifdef __CUDA_ARCH__
  return __fdividef(1, divisor);  // within two roundings, which the tests of boxes allow for
#else
  return 1 / divisor;
#endif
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
///   sphere    center   x: radius
///   box       center   half sides   its own x axis, which is level: boxes turn about y
///   triangle  the corners, anticlockwise seen from the front
struct alignas(16) Shape {
  Vec3f a;
  ShapeKind kind = ShapeKind::kSphere;
  bool is_one_sided = false;  // a triangle that rays pass from behind
  bool has_alpha = false;     // a triangle that rays pass where its material is clear
  Vec3f b;
  int material = 0;
  Vec3f c;
  int first_normal = kFlatShaded;  // of a smooth or textured triangle's three, and of their other attributes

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
  const Vec3f to_center = sphere.a - ray.origin;
  const float closest = dot(to_center, ray.direction);
  const Vec3f gap = to_center - (ray.direction * closest);
  const float half_chord_squared = square(sphere.radius()) - dot(gap, gap);
#ifndef __CUDA_ARCH__
  // A GPU is quicker with no branch. The root of a negative number is NaN, which first_ahead() takes for a miss.
  if (half_chord_squared < 0) return kFar;
#endif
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

/// Axes whose z is a given unit vector, by the branchless method of Duff and others.
class Basis {
 public:
  KS_HOST_DEVICE explicit Basis(Vec3f z) : z_(z) {
    const float sign = std::copysign(1.0F, z.z);
    const float scale = -1 / (sign + z.z);
    const float shear = z.x * z.y * scale;
    x_ = {1 + (sign * z.x * z.x * scale), sign * shear, -sign * z.x};
    y_ = {shear, sign + (z.y * z.y * scale), -z.y};
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f to_local(Vec3f v) const { return {along(v, x_), along(v, y_), along(v, z_)}; }
  [[nodiscard]] KS_HOST_DEVICE Vec3f to_world(Vec3f v) const { return (x_ * v.x) + (y_ * v.y) + (z_ * v.z); }

 private:
  /// This rounds the same way wherever it is inlined, which the watertight test in Sight relies on.
  KS_HOST_DEVICE static float along(Vec3f v, Vec3f axis) {
#ifdef __CUDA_ARCH__
    return fmaf(v.z, axis.z, fmaf(v.y, axis.y, __fmul_rn(v.x, axis.x)));
#else
    return dot(v, axis);
#endif
  }

  Vec3f x_, y_, z_;
};

/// The watertight triangle test of Woop, Benthin and Wald, which works in coordinates where the ray is an axis. A
/// vertex gets the same coordinates in all its triangles, and an edge's test differs only in sign between its two
/// triangles, so no ray can slip between them.
class Sight {
 public:
  KS_HOST_DEVICE explicit Sight(const Ray& ray) : ray_(ray), basis_(ray.direction) {}

  [[nodiscard]] KS_HOST_DEVICE const Ray& ray() const { return ray_; }

  /// In proportion to the barycentric coordinates; all are negative for a hit on the front, and positive on the back.
  [[nodiscard]] KS_HOST_DEVICE Vec3f corner_weights(const Shape& triangle) const {
    const Vec3f a = seen(triangle.a);
    const Vec3f b = seen(triangle.b);
    const Vec3f c = seen(triangle.c);
    return {side_of(b, c), side_of(c, a), side_of(a, b)};
  }

  [[nodiscard]] KS_HOST_DEVICE float distance_to(const Shape& triangle) const {
    const Vec3f weights = corner_weights(triangle);
    if (largest(weights) > 0 && (smallest(weights) < 0 || triangle.is_one_sided)) return kFar;
    // Seen edge on, this is NaN.
    const float distance = dot(weights, Vec3f{seen(triangle.a).z, seen(triangle.b).z, seen(triangle.c).z}) /
                           (weights.x + weights.y + weights.z);
    return distance > 0 ? distance : kFar;
  }

 private:
  [[nodiscard]] KS_HOST_DEVICE Vec3f seen(Vec3f corner) const { return basis_.to_local(corner - ray_.origin); }

  /// A fused multiply-add would round the two products differently.
  KS_HOST_DEVICE static float side_of(Vec3f from, Vec3f to) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(from.x, to.y) - __fmul_rn(from.y, to.x);
#else
    return (from.x * to.y) - (from.y * to.x);
#endif
  }

  Ray ray_;
  Basis basis_;
};

/// To the first point of either face that lies ahead; kFar if there is none.
KS_HOST_DEVICE inline float distance_to(const Shape& shape, const Sight& sight) {
  if (shape.kind == ShapeKind::kTriangle) return sight.distance_to(shape);
  return shape.kind == ShapeKind::kSphere ? distance_to_sphere(shape, sight.ray())
                                          : distance_to_box(shape, sight.ray());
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
