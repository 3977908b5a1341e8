#pragma once

#include "app/gl/context.h"
#include "app/gl/render_target.h"

namespace kernelscope {

/// Where a scene is drawn with a depth buffer and, unless the renderer is software, with smooth edges.
class SceneTarget {
 public:
  /// Binds it, and clears its depth.
  void begin(Size size) {
    scene_.sized(size).bind();
    glClear(GL_DEPTH_BUFFER_BIT);
  }

  void copy_to(const Viewport& viewport) {
    // Samples can be resolved only into a framebuffer of the same format and size.
    if (samples_ > 0) scene_.viewport().copy_to(resolved_.sized(viewport.size));
    (samples_ > 0 ? resolved_ : scene_).viewport().copy_to(viewport);
  }

 private:
  static constexpr int kSamples = 4;

  int samples_ = gl_is_software() ? 0 : kSamples;
  RenderTarget scene_{{.has_depth = true, .samples = samples_}};
  RenderTarget resolved_{{}};
};

}  // namespace kernelscope
