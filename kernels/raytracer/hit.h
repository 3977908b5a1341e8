// What every way of finding a ray's closest hit has in common.
#pragma once

#include <bit>

#include "kernels/raytracer/geometry.h"

namespace kernelscope::raytracer {

/// A margin, as a fraction of the distance, that exceeds the rounding errors of the box test and the triangle test.
inline constexpr float kSlack = 1e-6F;

inline constexpr int kNoShape = -1;

/// A traversal reports each of its tests to a counter. This one ignores them, for when no count is wanted.
struct NoCount {
  KS_HOST_DEVICE void count_node() const {}
  KS_HOST_DEVICE void count_shape() const {}
};

struct alignas(8) Hit {
  float distance = kFar;
  int shape = kNoShape;
};

/// A GPU copies a record in a few wide loads; the CPU is faster reading it in place.
template <typename Record>
#ifdef __CUDA_ARCH__
using Fetched = const Record;
#else
using Fetched = const Record&;
#endif

/// For a traversal in which every shape stops the rays that hit it; AlphaTest is the other kind.
struct AllOpaque {
  KS_HOST_DEVICE bool operator()(const Shape& /*shape*/, const Sight& /*sight*/) const { return true; }
};

/// Replaces `hit` if the shape is closer.
template <typename Stops>
KS_HOST_DEVICE void keep_closer(Hit& hit, const Shape* shapes, int index, const Sight& sight, Stops stops) {
  Fetched<Shape> shape = shapes[index];
  if (const float distance = distance_to(shape, sight); distance < hit.distance && stops(shape, sight))
    hit = {distance, index};
}

KS_HOST_DEVICE inline int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

KS_HOST_DEVICE inline unsigned highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - std::countl_zero(bits);
#endif
}

}  // namespace kernelscope::raytracer
