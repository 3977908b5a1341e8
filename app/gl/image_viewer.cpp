#include "app/gl/image_viewer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gl/projection.h"

namespace kernelscope {
namespace {

/// Confines drawing to a part of the viewport, given in its pixels from the top left.
class Scissor {
 public:
  Scissor(const Viewport& viewport, glm::vec2 from, glm::vec2 to) {
    const glm::ivec2 low = glm::round(glm::clamp(from, glm::vec2(0), to_glm(viewport.size)));
    const glm::ivec2 high = glm::round(glm::clamp(to, glm::vec2(low), to_glm(viewport.size)));
    glEnable(GL_SCISSOR_TEST);
    glScissor(viewport.x + low.x, viewport.y + viewport.size.height - high.y, high.x - low.x, high.y - low.y);
  }
  ~Scissor() { glDisable(GL_SCISSOR_TEST); }
  Scissor(const Scissor&) = delete;
  Scissor& operator=(const Scissor&) = delete;
};

void require_drawable(const Layer& layer) {
  GLint most_texels = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_texels);
  if (layer.bytes / layer.element_bytes <= static_cast<std::size_t>(most_texels)) return;
  throw Unavailable(fmt::format("this OpenGL shows at most {} pixels, and the image is {}x{}; --output still works",
                                most_texels, layer.size.width, layer.size.height));
}

}  // namespace

void ImageViewer::draw(const Canvas& canvas, const Framing& framing, const Viewport& viewport) const {
  const Size size = canvas.layer(LayerKind::kImage).size;
  const Placement placement = framing.place(size, viewport.size);
  const glm::vec2 from(placement.left, placement.top);
  const glm::vec2 to = from + (to_glm(size) * placement.scale);
  float split = from.x;
  if (canvas.layer(LayerKind::kOriginal).is_shown()) {
    split = std::clamp(std::round(framing.split * static_cast<float>(viewport.size.width)), from.x, to.x);
    const Scissor left(viewport, from, {split, to.y});
    draw_layer(canvas, LayerKind::kOriginal, placement, viewport);
  }
  const Scissor right(viewport, {split, from.y}, to);
  draw_layer(canvas, LayerKind::kImage, placement, viewport);
}

void ImageViewer::stretch(const Canvas& canvas, const Viewport& viewport) const {
  const glm::vec2 scales = to_glm(viewport.size) / to_glm(canvas.layer(LayerKind::kImage).size);
  draw_layer(canvas, LayerKind::kImage, {.scale = std::max(scales.x, scales.y)}, viewport);
}

void ImageViewer::draw_layer(const Canvas& canvas, LayerKind kind, Placement placement,
                             const Viewport& viewport) const {
  const Layer& layer = canvas.layer(kind);
  require_drawable(layer);
  const bool is_grey = layer.element_bytes == sizeof(Grey8);
  const BufferTexture pixels(0, canvas.storage().gl_buffer(kind), is_grey ? GL_R8 : GL_RGBA8);
  const ScreenPass& color_pass = placement.scale == 1 ? exact_ : color_;
  const ScreenPass& pass = is_grey ? grey_ : color_pass;
  viewport.bind();
  pass.use();
  pass.set("size", to_glm(layer.size));
  pass.set("stride", is_grey ? row_stride<Grey8>(layer.size.width) : row_stride<Rgba8>(layer.size.width));
  pass.set("corner", glm::vec2(static_cast<float>(viewport.x) + placement.left,
                               static_cast<float>(viewport.y + viewport.size.height) - placement.top));
  pass.set("footprint", 1 / placement.scale);
  pass.draw();
}

}  // namespace kernelscope
