#pragma once

#include <optional>

#include "app/core/camera.h"
#include "app/core/canvas.h"
#include "app/gl/program.h"
#include "app/gl/render_target.h"

namespace kernelscope {

/// Draws the image layer straight from its buffer, with the original to the left of the split.
class ImageViewer {
 public:
  /// An image of more than `max_texels` is drawn a band of rows at a time. By default that is GL's limit.
  explicit ImageViewer(std::optional<int> max_texels = std::nullopt);

  void draw(const Canvas& canvas, const Framing& framing, const Viewport& viewport) const;
  /// Scales the layer to cover the whole viewport.
  void stretch(const Canvas& canvas, const Viewport& viewport, LayerKind kind = LayerKind::kImage) const;

 private:
  /// `from` and `to` bound the drawing, in the viewport's pixels from its top left.
  void draw_layer(const Canvas& canvas, LayerKind kind, Placement placement, const Viewport& viewport, glm::vec2 from,
                  glm::vec2 to) const;

  int max_texels_ = 0;
  ScreenPass exact_{"image.frag", "#define ONE_TO_ONE"};
  ScreenPass color_{"image.frag"};
  ScreenPass grey_{"image.frag", "#define GREY"};
};

}  // namespace kernelscope
