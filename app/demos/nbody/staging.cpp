#include "app/demos/nbody/staging.h"

#include <algorithm>
#include <cmath>

namespace kernelscope::nbody {
namespace {

double drawn_scale(const Extent& extent) {
  const double reach = extent.radius + std::hypot(extent.center.x, extent.center.y, extent.center.z);
  return reach > 1e15 || reach < 1e-9 ? std::ldexp(1, -std::ilogb(reach)) : 1;
}

}  // namespace

Camera camera_for(const Extent& extent) {
  const Vec3f center = (extent.center * drawn_scale(extent)).as<float>();
  const float radius = std::max(static_cast<float>(extent.radius * drawn_scale(extent)), 1e-4F * length(center));
  return {.eye = center + (kUsualEye * (0.34F * radius)), .target = center};
}

Look look_for(const Extent& extent, Coloring coloring) { return {coloring, extent.speed, drawn_scale(extent)}; }

HalfView half_of_view(const Frame& frame, bool is_right) {
  const CameraAxes axes = frame.camera.axes();
  const float half_width =
      frame.camera.half_height() * static_cast<float>(frame.size.width) / static_cast<float>(frame.size.height);
  return {frame.camera.eye, axes.forward, axes.right * (is_right ? 1.0F : -1.0F), half_width / 2};
}

LineSegment divider_for(const Camera& camera) {
  constexpr Rgba8 kLight{120, 140, 180, 40};
  const Vec3f to_top = camera.axes().up * (length(camera.eye - camera.target) * camera.half_height());
  return {{camera.target - to_top, kLight}, {camera.target + to_top, kLight}};
}

Look at_half_size(Look look, const Camera& camera) {
  look.scale /= 2;
  look.shift = camera.target / 2.0F;
  return look;
}

}  // namespace kernelscope::nbody
