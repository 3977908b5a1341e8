#pragma once

#include "app/core/camera.h"
#include "app/core/canvas.h"
#include "app/gl/program.h"
#include "app/gl/scene_target.h"

namespace kernelscope {

/// Draws the grid mesh as points, wires or a lit surface, colored by height.
class MeshViewer {
 public:
  void draw(const Canvas& canvas, const Camera& camera, const Viewport& viewport);

 private:
  /// Draws `count` copies of the strip `indices`, each `step` vertices after the last.
  /// Indices for the whole of a 4096² grid would outweigh its vertices.
  void draw_strips(GLenum mode, const std::vector<GLuint>& indices, int count, int step) const;
  void draw_grid(Size size, MeshStyle style) const;

  SceneTarget scene_;
  ScreenPass backdrop_{"backdrop.frag"};
  Program lit_{"mesh.vert", "mesh.frag", "#define LIT"};
  Program unlit_{"mesh.vert", "mesh.frag"};
  GlBuffer indices_;
};

}  // namespace kernelscope
