#pragma once

#include <optional>

#include "app/paint/chart.h"
#include "kernels/ode/ensemble.h"

namespace kernelscope::ode {

/// A camera for the cube from -1 to 1, into which the plot's axes map phase space.
struct Projection {
  chart::Rect rect;
  Vec3f eye;
  Vec3f right, up, forward;
  float half_height = 1;  // of the visible area, one unit in front of the eye

  /// Projects a point into the picture. The result is NaN for a point behind the eye.
  [[nodiscard]] KS_HOST_DEVICE chart::Point project(Vec3f place) const {
    constexpr float kMinDepth = 0.05F;
    const Vec3f ray = place - eye;
    const float depth = dot(ray, forward);
    const float scale = depth > kMinDepth ? rect.height / (2 * half_height * depth) : NAN;
    const chart::Point middle = rect.at(0.5F, 0.5F);
    return {middle.x + (scale * dot(ray, right)), middle.y - (scale * dot(ray, up))};
  }
};

/// Where an even sample of the models was at each stop.
class Trails {
 public:
  Trails(Device device, const Ensemble& ensemble);

  /// Call it at the start, and at each stop.
  void record(const Ensemble& ensemble);
  /// Draws the ensemble and `trails` of its paths with `projection`. In `diagram` it marks the recent turning points of
  /// the variable on the first axis.
  void paint(const Ensemble& ensemble, int trails, const std::optional<Projection>& projection,
             std::optional<chart::Rect> diagram, ImageView<Rgba8> image);
  [[nodiscard]] const std::array<Axis, 3>& axes() const { return axes_; }

 private:
  std::array<Axis, 3> axes_;
  int watched_;
  Buffer<Vec3f> places_;
  Buffer<unsigned long long> light_;
};

}  // namespace kernelscope::ode
