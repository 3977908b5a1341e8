#pragma once

#include <array>
#include <optional>
#include <string>

#include "app/core/camera.h"
#include "app/core/canvas.h"
#include "app/gl/program.h"
#include "app/gl/scene_target.h"

namespace kernelscope {

/// Draws the indexed mesh: as a lit model, or as land in fog.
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

  const Shaders& shaders_for(Scenery::Look look);

  SceneTarget scene_;
  std::array<std::optional<Shaders>, 3> shaders_;  // by look; made when first needed
};

}  // namespace kernelscope
