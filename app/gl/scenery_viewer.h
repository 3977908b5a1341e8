#pragma once

#include <map>
#include <string>

#include "app/core/camera.h"
#include "app/core/canvas.h"
#include "app/gl/program.h"
#include "app/gl/scene_target.h"

namespace kernelscope {

/// Draws the indexed mesh.
class SceneryViewer {
 public:
  void draw(const Canvas& canvas, const Camera& camera, const Viewport& viewport);

 private:
  struct Shaders {
    Shaders(std::string_view sky_file, const std::string& preamble)
        : sky(sky_file, preamble + "\n#define SKY"), surface("scenery.vert", "scenery.frag", preamble) {}

    ScreenPass sky;
    Program surface;
  };

  SceneTarget scene_;
  std::map<std::string, Shaders> shaders_;  // by macro; made when first needed
};

}  // namespace kernelscope
