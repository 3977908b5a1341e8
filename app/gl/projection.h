#pragma once

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "app/core/camera.h"

namespace kernelscope {

inline glm::vec3 to_glm(Vec3f v) { return {v.x, v.y, v.z}; }

/// The matrix from world space to clip space.
inline glm::mat4 projection_of(const Camera& camera, Size view) {
  const float aspect = static_cast<float>(view.width) / static_cast<float>(view.height);
  const CameraAxes axes = camera.axes();
  const glm::mat4 rotation = glm::lookAt(glm::vec3(0), to_glm(axes.forward), to_glm(axes.up));
  return glm::infinitePerspective(glm::radians(camera.fov), aspect,
                                  kNearFraction * length(camera.eye - camera.target)) *
         glm::translate(rotation, -to_glm(camera.eye));
}

inline glm::vec2 to_glm(Size size) { return {static_cast<float>(size.width), static_cast<float>(size.height)}; }

}  // namespace kernelscope
