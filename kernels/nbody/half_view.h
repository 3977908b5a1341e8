// Two systems side by side: each keeps to its half of the view, so that no body is taken for the other's.
#pragma once

#include <span>

#include "kernels/runtime/device.h"
#include "kernels/runtime/line_segment.h"

namespace kernelscope::nbody {

/// One side of a plane through the eye, which is seen edge on.
struct HalfView {
  Vec3f eye;
  Vec3f forward, inward;  // unit vectors
  float slide;            // from the view's middle to the half's, one unit ahead

  /// Moves the picture sideways by a shear. A translation would show the two systems from different angles, and make
  /// them hard to compare.
  [[nodiscard]] KS_HOST_DEVICE Vec3f moved(Vec3f position) const {
    return position + (inward * (slide * dot(position - eye, forward)));
  }
  /// The signed distance from the dividing plane, which is negative in the other half.
  [[nodiscard]] KS_HOST_DEVICE float depth_of(Vec3f position) const { return dot(position - eye, inward); }
};

/// Lines are cut at its edge, and points beyond that go to the eye, where nothing is drawn.
void move_into(Device device, HalfView half, std::span<Vec4f> points, std::span<LineSegment> lines);

}  // namespace kernelscope::nbody
