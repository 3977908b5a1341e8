#include "app/live/output.h"

#include "app/io/image/samples.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::live {
namespace {

using enum Outline::Output;

Size size_of(const Outline& outline) { return {outline.width, outline.height}; }

}  // namespace

std::optional<LayerKind> layer_of(const Outline& outline) {
  switch (outline.output) {
    case kImage: return LayerKind::kImage;
    case kPoints: return LayerKind::kPoints;
    case kMesh: return LayerKind::kGridMesh;
    default: return std::nullopt;
  }
}

std::size_t output_bytes(const Outline& outline) {
  const Size size = size_of(outline);
  return outline.output == kImage ? padded_area<Rgba8>(size) * sizeof(Rgba8) : size.area() * sizeof(Vec4f);
}

Work work_of(const Outline& outline) {
  if (outline.output == kNone) return {1, "frames"};
  constexpr std::array kUnits{"", "pixels", "points", "vertices"};
  return {static_cast<double>(size_of(outline).area()), kUnits.at(static_cast<std::size_t>(outline.output))};
}

std::span<std::byte> request_layer(const Outline& outline, Canvas& canvas) {
  switch (outline.output) {
    case kImage: return {reinterpret_cast<std::byte*>(canvas.image(size_of(outline)).pixels), output_bytes(outline)};
    case kPoints: return std::as_writable_bytes(canvas.points(outline.width, {}));
    case kMesh: return std::as_writable_bytes(canvas.grid_mesh(size_of(outline), MeshStyle::kSurface));
    default: return {};
  }
}

FencedMemory copy_layer(const Outline& outline, const Canvas& canvas) {
  const std::optional<LayerKind> kind = layer_of(outline);
  if (!kind) return {};
  std::vector<std::byte> bytes(canvas.layer(*kind).bytes);
  canvas.storage().read(*kind, 0, bytes);
  return {canvas.storage().device(), bytes};
}

Picture shown_picture(const Outline& outline, const Canvas& canvas) {
  if (outline.output != kImage) throw InputError("this file makes no image; write .npy, or take a --screenshot");
  Picture picture{size_of(outline), canvas.read<Rgba8>(LayerKind::kImage)};
  picture.has_alpha = std::ranges::any_of(picture.pixels, [](Rgba8 pixel) { return pixel.a != kOpaque; });
  return picture;
}

Array shown_array(const Outline& outline, const Canvas& canvas) {
  const std::optional<LayerKind> kind = layer_of(outline);
  if (!kind) throw InputError("this file shows nothing and names no result()");
  Array array{.shape = {static_cast<std::size_t>(outline.height), static_cast<std::size_t>(outline.width), 4}};
  if (outline.output == kPoints) array.shape.erase(array.shape.begin());
  if (outline.output == kImage) {
    for (const Rgba8 pixel : canvas.read<Rgba8>(*kind)) {
      for (const float level : {pixel.r, pixel.g, pixel.b, pixel.a}) array.values.push_back(level / 255);
    }
  } else {
    for (const auto& [x, y, z, w] : canvas.read<Vec4f>(*kind)) array.values.insert(array.values.end(), {x, y, z, w});
  }
  return array;
}

}  // namespace kernelscope::live
