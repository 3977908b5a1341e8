// A camera as depth sensors describe theirs: x right, y down, z ahead, and pixel centers at whole numbers.
#pragma once

#include <cmath>

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

/// From a camera to the world. The axes are unit vectors at right angles.
struct Pose {
  Vec3f right{1, 0, 0};
  Vec3f down{0, 1, 0};
  Vec3f forward{0, 0, 1};
  Vec3f position;

  [[nodiscard]] KS_HOST_DEVICE Vec3f turn(Vec3f own) const {
    return (right * own.x) + (down * own.y) + (forward * own.z);
  }
  [[nodiscard]] KS_HOST_DEVICE Vec3f turn_back(Vec3f world) const {
    return {dot(world, right), dot(world, down), dot(world, forward)};
  }
  [[nodiscard]] KS_HOST_DEVICE Vec3f to_world(Vec3f own) const { return position + turn(own); }
  [[nodiscard]] KS_HOST_DEVICE Vec3f to_camera(Vec3f world) const { return turn_back(world - position); }

  bool operator==(const Pose&) const = default;
};

struct Pinhole {
  Size size;
  float fx = 1, fy = 1;  // focal lengths, in pixels
  float cx = 0, cy = 0;  // where the axis intersects the picture
  Pose pose;

  /// The point of a pixel at depth 1, in the camera's own axes.
  [[nodiscard]] KS_HOST_DEVICE Vec3f through(int x, int y) const {
    return {(static_cast<float>(x) - cx) / fx, (static_cast<float>(y) - cy) / fy, 1};
  }
  /// Pixel x, pixel y and depth, of a point in the camera's own axes.
  [[nodiscard]] KS_HOST_DEVICE Vec3f project(Vec3f own) const {
    const float nearness = 1 / own.z;
    return {(fx * own.x * nearness) + cx, (fy * own.y * nearness) + cy, own.z};
  }
  /// False only if no part of a ball is in sight.
  [[nodiscard]] KS_HOST_DEVICE bool may_see(Vec3f center, float radius) const {
    const Vec3f own = pose.to_camera(center);
    const Vec3f low = through(-1, -1);
    const Vec3f high = through(size.width, size.height);
    const auto within = [&](float side, float slope) {
      return side - (slope * own.z) <= radius * std::sqrt(1 + (slope * slope));
    };
    return own.z > -radius && within(own.x, high.x) && within(-own.x, -low.x) && within(own.y, high.y) &&
           within(-own.y, -low.y);
  }

  /// The same view with other pixels.
  [[nodiscard]] Pinhole resized(Size wanted) const {
    const float across = static_cast<float>(wanted.width) / static_cast<float>(size.width);
    const float along = static_cast<float>(wanted.height) / static_cast<float>(size.height);
    return {wanted, fx * across, fy * along, ((cx + 0.5F) * across) - 0.5F, ((cy + 0.5F) * along) - 0.5F, pose};
  }
  /// A band of the picture, as a picture of its own.
  [[nodiscard]] Pinhole rows(int first, int count) const {
    return {{size.width, count}, fx, fy, cx, cy - static_cast<float>(first), pose};
  }

  bool operator==(const Pinhole&) const = default;
};

}  // namespace kernelscope
