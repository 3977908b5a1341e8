#include "app/gl/image_viewer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gl/buffer_texture.h"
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

}  // namespace

ImageViewer::ImageViewer(std::optional<int> max_texels)
    : max_texels_(max_texels.value_or(BufferTexture::max_texels(sizeof(Rgba8)))) {}

void ImageViewer::draw(const Canvas& canvas, const Framing& framing, const Viewport& viewport) const {
  const Size size = canvas.layer(LayerKind::kImage).size;
  const Placement placement = framing.place(size, viewport.size);
  const glm::vec2 from(placement.left, placement.top);
  const glm::vec2 to = from + (to_glm(size) * placement.scale);
  float split = from.x;
  if (canvas.layer(LayerKind::kOriginal).is_shown()) {
    split = std::clamp(std::round(framing.split * static_cast<float>(viewport.size.width)), from.x, to.x);
    draw_layer(canvas, LayerKind::kOriginal, placement, viewport, from, {split, to.y});
  }
  draw_layer(canvas, LayerKind::kImage, placement, viewport, {split, from.y}, to);
}

void ImageViewer::stretch(const Canvas& canvas, const Viewport& viewport, LayerKind kind) const {
  const glm::vec2 scales = to_glm(viewport.size) / to_glm(canvas.layer(kind).size);
  draw_layer(canvas, kind, {.scale = std::max(scales.x, scales.y)}, viewport, {0, 0}, to_glm(viewport.size));
}

void ImageViewer::draw_layer(const Canvas& canvas, LayerKind kind, Placement placement, const Viewport& viewport,
                             glm::vec2 from, glm::vec2 to) const {
  const Layer& layer = canvas.layer(kind);
  const bool is_grey = layer.element_bytes == sizeof(Grey8);
  const GLenum format = is_grey ? GL_R8 : GL_RGBA8;
  const GLuint buffer = canvas.storage().gl_buffer(kind);
  const int stride = is_grey ? row_stride<Grey8>(layer.size.width) : row_stride<Rgba8>(layer.size.width);
  const ScreenPass& color_pass = placement.scale == 1 ? exact_ : color_;
  const ScreenPass& pass = is_grey ? grey_ : color_pass;
  viewport.bind();
  pass.use();
  pass.set("size", to_glm(layer.size));
  pass.set("stride", stride);
  pass.set("corner", glm::vec2(static_cast<float>(viewport.x) + placement.left,
                               static_cast<float>(viewport.y + viewport.size.height) - placement.top));
  pass.set("footprint", 1 / placement.scale);
  const auto draw_rows = [&](int first, int count, float top, float bottom) {
    const Scissor scissor(viewport, {from.x, top}, {to.x, bottom});
    pass.set("first_row", first);
    pass.set("last_row", first + count - 1);
    pass.draw();
  };
  const int max_rows = max_texels_ / stride;
  if (layer.size.height <= max_rows) {
    const BufferTexture pixels(0, buffer, format);
    draw_rows(0, layer.size.height, from.y, to.y);
    return;
  }

  // Bands overlap by half, so that a screen pixel at the seam still finds the rows that it covers.
  constexpr int kAlignedRows = 8;  // make a multiple of 256 bytes, the most that GL may ask of an offset
  const int quarter = max_rows / 4 / kAlignedRows * kAlignedRows;
  if (quarter == 0) {
    throw Unavailable(fmt::format("this OpenGL shows at most {} pixels, and the image is {}x{}; --output still works",
                                  max_texels_, layer.size.width, layer.size.height));
  }
  const std::size_t row_bytes = layer.element_bytes * stride;
  const auto on_screen = [&](int row) {
    return std::clamp(placement.top + (placement.scale * static_cast<float>(row)), from.y, to.y);
  };
  for (int row = 0; row < layer.size.height; row += 2 * quarter) {
    const int first = std::max(row - quarter, 0);
    const int count = std::min(4 * quarter, layer.size.height - first);
    const BufferTexture pixels(0, buffer, format, first * row_bytes, count * row_bytes);
    draw_rows(first, count, on_screen(row), on_screen(row + (2 * quarter)));
  }
}

}  // namespace kernelscope
