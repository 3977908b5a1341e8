#include "app/modes/drawing_check.h"

#include <algorithm>

namespace kernelscope {
namespace {

std::vector<Rgba8> read_image(const Canvas& canvas) {
  if (canvas.layer(LayerKind::kImage).element_bytes == sizeof(Rgba8)) return canvas.read<Rgba8>(LayerKind::kImage);
  std::vector<Rgba8> pixels;
  for (const Grey8 grey : canvas.read<Grey8>(LayerKind::kImage)) pixels.push_back({grey, grey, grey, 255});
  return pixels;
}

}  // namespace

void check_drawing(const Canvas& canvas, const ImageViewer& viewer, Checks& checks) {
  const Size size = canvas.layer(LayerKind::kImage).size;
  RenderTarget target({});
  viewer.stretch(canvas, target.sized(size));
  const std::vector<Rgba8> drawn = target.viewport().read().pixels;
  const std::vector<Rgba8> held = read_image(canvas);

  Comparison comparison{.shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width), 4},
                        .is_picture = true};
  for (std::size_t i = 0; i < held.size(); ++i) {
    // The backdrop may show through by as much as the pixel is clear.
    const double opacity = held[i].a / 255.0;
    for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b}) {
      const double premultiplied = (held[i].*channel) * opacity;
      const double shown = drawn[i].*channel;
      comparison.add(shown, std::clamp(shown, premultiplied, premultiplied + (255 * (1 - opacity))));
    }
    comparison.add(drawn[i].a, 255);
  }
  checks.compare("as drawn", std::move(comparison), 0.6);
}

}  // namespace kernelscope
