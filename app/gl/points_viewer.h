#pragma once

#include <vector>

#include "app/core/camera.h"
#include "app/core/canvas.h"
#include "app/gl/program.h"
#include "app/gl/render_target.h"

namespace kernelscope {

/// Adds up small points of light, and takes their glow from a bloom pass, since data-center GPUs fill
/// large sprites slowly.
class PointsViewer {
 public:
  /// The light is summed in that format.
  explicit PointsViewer(GLenum format = GL_RGBA16F);

  void draw(const Canvas& canvas, const Camera& camera, const Viewport& viewport);

 private:
  void splat(const Canvas& canvas, const Camera& camera, Size size);
  void add_lines(const Canvas& canvas, const glm::mat4& projection);
  void blur_into_bloom(Size size);

  Program points_{"points.vert", "points.frag"};
  Program lines_{"lines.vert", "lines.frag"};
  ScreenPass blur_{"blur.frag"};
  ScreenPass compose_{"glow.frag"};
  RenderTarget light_;
  std::vector<RenderTarget> bloom_;  // each half the size of the one before
};

}  // namespace kernelscope
