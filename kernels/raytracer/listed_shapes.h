// The first few shapes of a scene may be in no tree. Every ray goes through the list of them.
#pragma once

#include <algorithm>

#include "kernels/raytracer/bounds.h"
#include "kernels/raytracer/hit.h"

namespace kernelscope::raytracer {

inline constexpr int kMaxListed = 16;

/// A box in the form that takes the fewest instructions to test.
struct alignas(16) CenteredBox {
  Vec3f center;
  std::uint32_t shapes = 0;  // a bit for each listed shape that it is the box of
  Vec3f half_sides;

  static CenteredBox around(const Bounds& bounds) {
    const float slack = kSlack * bounds.reach();
    return {.center = bounds.center(), .half_sides = (bounds.sides() / 2.0F) + Vec3f{slack, slack, slack}};
  }

  [[nodiscard]] KS_HOST_DEVICE bool is_hit(const Ray& ray, float reach) const {
    const Vec3f inverse = reciprocal(ray.direction);
    const float slack = kSlack * largest(magnitudes(ray.origin));
    const Vec3f middle = (center - ray.origin) * inverse;
    const Vec3f half_span = (half_sides + Vec3f{slack, slack, slack}) * magnitudes(inverse);
    return greater(largest(middle - half_span), 0) <= lesser(smallest(middle + half_span), reach);
  }
};

struct ListedShapes {
  const Shape* shapes = nullptr;  // all of the scene's
  /// Spheres come first, and then boxes. Those are as quick to test as a box around them would be.
  int end_of_spheres = 0;
  int end_of_solids = 0;
  /// The other listed shapes are tested only if the ray hits their box. The two triangles of a wall share one.
  int box_count = 0;
  const CenteredBox* boxes = nullptr;

  template <typename Counter, typename Stops>
  [[nodiscard]] KS_HOST_DEVICE Hit closest(const Ray& ray, float reach, Counter&& counter, Stops stops) const {
    Hit hit{reach, kNoShape};
    const auto keep = [&](float distance, int index) {
      counter.count_shape();
      if (distance < hit.distance) hit = {distance, index};
    };
    // Two at a time, so that their instructions overlap. Testing the last one twice does no harm.
    KS_DO_NOT_UNROLL
    for (int index = 0; index < end_of_spheres; index += 2) {
      const int other = std::min(index + 1, end_of_spheres - 1);
      keep(distance_to_sphere(static_cast<Fetched<Shape>>(shapes[index]), ray), index);
      keep(distance_to_sphere(static_cast<Fetched<Shape>>(shapes[other]), ray), other);
    }
    KS_DO_NOT_UNROLL
    for (int index = end_of_spheres; index < end_of_solids; ++index)
      keep(distance_to_box(static_cast<Fetched<Shape>>(shapes[index]), ray), index);
    std::uint32_t untested = 0;
    KS_DO_NOT_UNROLL
    for (int index = 0; index < box_count; ++index) {
      Fetched<CenteredBox> box = boxes[index];
      if (box.is_hit(ray, hit.distance)) untested |= box.shapes;
    }
    if (untested == 0) return hit;
    for (const Sight sight(ray); untested != 0; untested ^= 1U << highest_bit(untested)) {
      counter.count_shape();
      keep_closer(hit, shapes, static_cast<int>(highest_bit(untested)), sight, stops);
    }
    return hit;
  }
};

}  // namespace kernelscope::raytracer
