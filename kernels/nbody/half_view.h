// Two systems side by side: each keeps to its half of the view, so that no body is taken for the other's.
#pragma once

#include <span>

#include "kernels/runtime/device.h"
#include "kernels/runtime/line_segment.h"

namespace kernelscope::nbody {

/// One side of a plane through the eye, which is seen edge on.
struct HalfView {
  Vec3f eye;
  Vec3f inward;  // a unit vector

  /// Below 0 in the other half.
  [[nodiscard]] KS_HOST_DEVICE float depth_of(Vec3f position) const { return dot(position - eye, inward); }
};

/// Cuts `lines` at the edge, and moves the `points` beyond it to the eye, where nothing is drawn.
void keep_within(Device device, HalfView half, std::span<Vec4f> points, std::span<LineSegment> lines);

}  // namespace kernelscope::nbody
