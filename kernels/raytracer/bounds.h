// Axis-aligned boxes, for building hierarchies.
#pragma once

#include <span>

#include "kernels/raytracer/geometry.h"

namespace kernelscope::raytracer {

/// The fourth components are padding, which lets two SIMD instructions compute the union of two boxes.
struct Bounds {
  Vec4f low{kFar, kFar, kFar, kFar};
  Vec4f high{-kFar, -kFar, -kFar, -kFar};

  KS_HOST_DEVICE static Bounds between(Vec3f low, Vec3f high) { return {with_w(low, 0.0F), with_w(high, 0.0F)}; }

  KS_HOST_DEVICE void include(const Bounds& other) {
    *this = {{lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z),
              lesser(low.w, other.low.w)},
             {greater(high.x, other.high.x), greater(high.y, other.high.y), greater(high.z, other.high.z),
              greater(high.w, other.high.w)}};
  }
  [[nodiscard]] KS_HOST_DEVICE Bounds joined(Bounds other) const {
    other.include(*this);
    return other;
  }
  [[nodiscard]] KS_HOST_DEVICE Vec3f sides() const { return high.xyz() - low.xyz(); }
  [[nodiscard]] KS_HOST_DEVICE Vec3f center() const { return (low.xyz() + high.xyz()) * 0.5F; }
  /// The largest absolute value of any coordinate in the box.
  [[nodiscard]] KS_HOST_DEVICE float reach() const { return greater(largest(high.xyz()), -smallest(low.xyz())); }
  /// Half the surface area. The probability that a random ray hits the box is proportional to it.
  [[nodiscard]] KS_HOST_DEVICE float half_area() const {
    const auto [x, y, z] = sides();
    return (x * y) + (y * z) + (z * x);
  }
};

KS_HOST_DEVICE inline Bounds bounds_of(const Shape& shape) {
  if (shape.kind == ShapeKind::kTriangle) {
    Bounds bounds = Bounds::between(shape.a, shape.a);
    bounds.include(Bounds::between(shape.b, shape.b));
    bounds.include(Bounds::between(shape.c, shape.c));
    return bounds;
  }
  const Vec3f reach = shape.kind == ShapeKind::kSphere ? Vec3f{1, 1, 1} * shape.radius()
                                                       : magnitudes(shape.out_of_box({shape.b.x, shape.b.y, 0})) +
                                                             magnitudes(shape.out_of_box({0, 0, shape.b.z}));
  return Bounds::between(shape.a - reach, shape.a + reach);
}

inline Bounds bounds_of(std::span<const Shape> shapes) {
  Bounds bounds;
  for (const Shape& shape : shapes) bounds.include(bounds_of(shape));
  return bounds;
}

}  // namespace kernelscope::raytracer
