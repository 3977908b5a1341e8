// A binary bounding volume hierarchy: its layout, and the simple traversal.
#pragma once

#include <array>
#include <bit>
#if defined(__SSE__) && !defined(__CUDA_ARCH__)
#include <xmmintrin.h>
#endif

#include "kernels/raytracer/listed_shapes.h"

namespace kernelscope::raytracer {

/// No leaf lies deeper, so a traversal's stack has a fixed size.
inline constexpr int kMaxBvhDepth = 64;
inline constexpr int kLeafCountBits = 2;
inline constexpr int kMaxLeafShapes = (1 << kLeafCountBits) - 1;

/// A link is a node's index or, if negative, a run of shapes.
KS_HOST_DEVICE constexpr int leaf_link(int first, int count) { return ~((first << kLeafCountBits) | count); }
KS_HOST_DEVICE constexpr int leaf_first(int link) { return ~link >> kLeafCountBits; }
KS_HOST_DEVICE constexpr int leaf_count(int link) { return ~link & kMaxLeafShapes; }

/// Holds the boxes of both children, so that one 64-byte fetch decides where a ray goes next.
struct alignas(16) BvhNode {
  /// Along each axis: the left and the right child's low side, then their high sides.
  Vec4f x, y, z;
  int left, right;
};

/// The distances between which a ray is inside each of a node's two boxes.
struct Spans {
  float left_entry, right_entry, left_exit, right_exit;
};

#if defined(__SSE__) && !defined(__CUDA_ARCH__)
/// The slab test of boxes grown by `slack`, on the four planes of an axis at once.
KS_HOST_DEVICE inline Spans spans_of(const BvhNode& node, Vec3f origin, Vec3f inverse, float slack, float reach) {
  __m128 entry = _mm_setzero_ps();
  __m128 exit = _mm_set1_ps(reach);
  const auto narrow = [&](const Vec4f& sides, float from, float scale) {
    const __m128 at = _mm_mul_ps(
        _mm_sub_ps(_mm_load_ps(&sides.x), _mm_setr_ps(from + slack, from + slack, from - slack, from - slack)),
        _mm_set1_ps(scale));
    const __m128 high = _mm_movehl_ps(at, at);
    entry = _mm_max_ps(entry, _mm_min_ps(at, high));
    exit = _mm_min_ps(exit, _mm_max_ps(at, high));
  };
  narrow(node.x, origin.x, inverse.x);
  narrow(node.y, origin.y, inverse.y);
  narrow(node.z, origin.z, inverse.z);
  return std::bit_cast<Spans>(_mm_movelh_ps(entry, exit));
}
#else
/// The slab test.
KS_HOST_DEVICE inline Spans spans_of(const BvhNode& node, Vec3f origin, Vec3f inverse, float slack, float reach) {
  Spans spans{0, 0, reach, reach};
  const auto narrow = [&](Vec4f sides, float from, float scale) {
    const float low = from + slack;
    const float high = from - slack;
    const Vec4f at{(sides.x - low) * scale, (sides.y - low) * scale, (sides.z - high) * scale,
                   (sides.w - high) * scale};
    spans = {greater(spans.left_entry, lesser(at.x, at.z)), greater(spans.right_entry, lesser(at.y, at.w)),
             lesser(spans.left_exit, greater(at.x, at.z)), lesser(spans.right_exit, greater(at.y, at.w))};
  };
  narrow(node.x, origin.x, inverse.x);
  narrow(node.y, origin.y, inverse.y);
  narrow(node.z, origin.z, inverse.z);
  return spans;
}
#endif

/// A hierarchy in a device's memory.
struct BvhView {
  const BvhNode* nodes = nullptr;
  ListedShapes listed;
  int root = leaf_link(0, 0);
  float extent = 0;  // the largest size of any coordinate

  /// With `any_will_do`, it stops at the first hit within `reach`. Boxes and shapes are tested in separate loops, so
  /// that the lanes of a warp test their shapes at the same time and diverge less.
  template <typename Counter = NoCount, typename Stops = AllOpaque>
  [[nodiscard]] KS_HOST_DEVICE Hit traverse(const Ray& ray, float reach, bool any_will_do, Counter&& counter = {},
                                            Stops stops = {}) const {
    const Vec3f inverse = reciprocal(ray.direction);
    const Sight sight(ray);
    Hit hit = listed.closest(ray, reach, counter, stops);
    std::array<int, kMaxBvhDepth> links;
    Stack stack{links.data()};
    for (int link = root; link != kFinished; link = stack.pop()) {
      link = descend(link, ray.origin, inverse, hit.distance, stack, counter);
      const int end = leaf_first(link) + leaf_count(link);
      for (int index = leaf_first(link); index < end; ++index) {
        counter.count_shape();
        keep_closer(hit, listed.shapes, index, sight, stops);
      }
      if (any_will_do && hit.shape != kNoShape) break;
    }
    return hit;
  }

 private:
  static constexpr int kFinished = leaf_link(0, 0);

  /// The links still to visit. A GPU keeps an indexed array in slow local memory, so the array is a separate object,
  /// which lets `size` stay in a register.
  struct Stack {
    int* links;
    int size = 0;

    KS_HOST_DEVICE void push(int link) { links[size++] = link; }
    KS_HOST_DEVICE int pop() { return size == 0 ? kFinished : links[--size]; }
  };

  /// Follows the nearer child down to a leaf, and leaves the farther ones on the stack.
  template <typename Counter>
  KS_HOST_DEVICE int descend(int link, Vec3f origin, Vec3f inverse, float reach, Stack& stack, Counter& counter) const {
    const float slack = kSlack * (extent + largest(magnitudes(origin)));
    while (link >= 0) {
      Fetched<BvhNode> node = nodes[link];
      counter.count_node();
      const Spans spans = spans_of(node, origin, inverse, slack, reach);
      const bool intersects_left = spans.left_entry <= spans.left_exit;
      const bool intersects_right = spans.right_entry <= spans.right_exit;
      if (intersects_left && intersects_right) {
        const bool left_first = spans.left_entry <= spans.right_entry;
        stack.push(left_first ? node.right : node.left);
        link = left_first ? node.left : node.right;
      } else if (intersects_left || intersects_right) {
        link = intersects_left ? node.left : node.right;
      } else {
        link = stack.pop();
      }
    }
    return link;
  }
};

}  // namespace kernelscope::raytracer
