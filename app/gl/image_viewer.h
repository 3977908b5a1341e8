#pragma once

#include "app/core/camera.h"
#include "app/core/canvas.h"
#include "app/gl/program.h"
#include "app/gl/render_target.h"

namespace kernelscope {

/// Draws the image layer straight from its buffer, with the original to the left of the split.
class ImageViewer {
 public:
  void draw(const Canvas& canvas, const Framing& framing, const Viewport& viewport) const;
  /// Over the whole viewport.
  void stretch(const Canvas& canvas, const Viewport& viewport) const;

 private:
  void draw_layer(const Canvas& canvas, LayerKind kind, Placement placement, const Viewport& viewport) const;

  ScreenPass exact_{"image.frag", "#define ONE_TO_ONE"};
  ScreenPass color_{"image.frag"};
  ScreenPass grey_{"image.frag", "#define GREY"};
};

}  // namespace kernelscope
