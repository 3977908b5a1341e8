#include "app/core/camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kMaxPitch = (kPi / 2) - 0.01F;  // at the pole, yaw would be lost
constexpr float kMinEyeDistance = 1e-12F;
constexpr float kMaxEyeDistance = 1e17F;
/// The eye stays at least this fraction of the target's distance from the origin away from the target, so that the two
/// positions remain distinct as floats.
constexpr float kMinEyeDistanceFraction = 1e-4F;

}  // namespace

CameraAxes Camera::axes() const {
  const Vec3d gaze = target.as<double>() - eye.as<double>();
  if (length(gaze) == 0) throw InputError("--eye and --target are the same point");
  const Vec3d forward = normalize(gaze);
  const Vec3d level = cross(forward, Vec3d{0, 1, 0});
  const Vec3d right = length(level) > 0 ? normalize(level) : Vec3d{1, 0, 0};
  return {.right = right.as<float>(), .up = cross(right, forward).as<float>(), .forward = forward.as<float>()};
}

float Camera::half_height() const { return std::tan(fov * (kPi / 180) / 2); }

Camera Camera::orbited(float right, float down) const {
  const Vec3f arm = eye - target;
  const float yaw = std::atan2(arm.x, arm.z) - (right * kPi);
  const float pitch = std::clamp(std::atan2(arm.y, std::hypot(arm.x, arm.z)) + (down * kPi), -kMaxPitch, kMaxPitch);
  const Vec3f direction{std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw)};
  return {.eye = target + (direction * length(arm)), .target = target, .fov = fov, .origin = origin};
}

Camera Camera::panned(float right, float down) const {
  const float view_height = 2 * length(eye - target) * half_height();
  const CameraAxes frame = axes();
  const Vec3f shift = ((frame.up * down) - (frame.right * right)) * view_height;
  return {.eye = eye + shift, .target = target + shift, .fov = fov, .origin = origin};
}

Camera Camera::zoomed(float factor) const {
  const float distance =
      std::clamp(length(eye - target) / factor, std::max(kMinEyeDistance, kMinEyeDistanceFraction * length(target)),
                 kMaxEyeDistance);
  return {.eye = target - (axes().forward * distance), .target = target, .fov = fov, .origin = origin};
}

Placement Framing::place(Size image, Size view) const {
  const auto image_width = static_cast<float>(image.width);
  const auto image_height = static_cast<float>(image.height);
  const auto view_width = static_cast<float>(view.width);
  const auto view_height = static_cast<float>(view.height);
  const float scale = zoom * std::min(view_width / image_width, view_height / image_height);
  return {.left = std::round((view_width / 2) - (center_x * image_width * scale)),
          .top = std::round((view_height / 2) - (center_y * image_height * scale)),
          .scale = scale};
}

}  // namespace kernelscope
