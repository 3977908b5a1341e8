#include "app/core/canvas.h"

#include <algorithm>
#include <utility>

#include "kernels/runtime/trace.h"

namespace kernelscope {

void Canvas::original(ImageView<const Rgba8> image, bool changed) {
  if (!storage_->is_drawn()) return;
  const Layer wanted{image.size(), sizeof(Rgba8), padded_area<Rgba8>(image.size()) * sizeof(Rgba8)};
  layers_.at(index_of(LayerKind::kOriginal)) = wanted;
  // A layer that is not acquired is not uploaded again.
  if (!changed && !is_new(LayerKind::kOriginal)) return;
  copy_bytes(storage_->device(), request_bytes(LayerKind::kOriginal, wanted), image.pixels, wanted.bytes);
}

ImageView<Rgba8> Canvas::framed_image(Size size, Size subject) {
  subject_ = subject;
  return image(size);
}

std::span<Vec4f> Canvas::grid_mesh(Size size, MeshStyle style) {
  mesh_style_ = style;
  return request<Vec4f>(LayerKind::kGridMesh, size, size.area());
}

std::span<Vec4f> Canvas::points(int count, Glow glow) {
  glow_ = glow;
  return request<Vec4f>(LayerKind::kPoints, {count, 1}, static_cast<std::size_t>(count));
}

std::span<LineSegment> Canvas::lines(int count) {
  return request<LineSegment>(LayerKind::kLines, {count, 1}, static_cast<std::size_t>(count));
}

ImageView<Rgba8> Canvas::picture_of_points(const Camera& camera, Size view) {
  pictured_from_ = camera;
  return {request<Rgba8>(LayerKind::kPictureOfPoints, view, padded_area<Rgba8>(view)).data(), view.width, view.height};
}

MeshView Canvas::mesh(MeshSize capacity) {
  // GL cannot share an empty buffer.
  const auto at_least_one = [](std::size_t count) { return std::max<std::size_t>(count, 1); };
  return {request<MeshVertex>(LayerKind::kVertices, {}, at_least_one(capacity.vertices)),
          request<MeshTriangle>(LayerKind::kTriangles, {}, at_least_one(capacity.triangles))};
}

void Canvas::show(Scenery scenery) {
  scenery_ = std::move(scenery);
  if (!layer(LayerKind::kVertices).is_shown() && !had(LayerKind::kVertices)) mesh({});
  for (const LayerKind kind : {LayerKind::kVertices, LayerKind::kTriangles}) {
    if (!layer(kind).is_shown()) layers_.at(index_of(kind)) = previous_.at(index_of(kind));
  }
}

Mesh Canvas::read(const Scenery::Part& part) const {
  Mesh mesh{std::vector<MeshVertex>(part.size.vertices), std::vector<MeshTriangle>(part.size.triangles)};
  storage_->read(LayerKind::kVertices, part.first.vertices * sizeof(MeshVertex),
                 std::as_writable_bytes(std::span(mesh.vertices)));
  storage_->read(LayerKind::kTriangles, part.first.triangles * sizeof(MeshTriangle),
                 std::as_writable_bytes(std::span(mesh.triangles)));
  return mesh;
}

std::byte* Canvas::request_bytes(LayerKind kind, const Layer& wanted) {
  std::byte* memory = storage_->acquire(kind, wanted.bytes);
  layers_.at(index_of(kind)) = wanted;
  if (is_new(kind)) {
    const std::uint8_t poison = wanted.element_bytes > sizeof(Rgba8) ? kFloatPoison : kPixelPoison;
    // A layer that is not poisoned is cleared, because in a window a demo may show it before filling all of it.
    fill_bytes(storage_->device(), memory, poisons_ ? poison : 0, wanted.bytes);
  }
  return memory;
}

Canvas::Access::Access(Canvas& canvas) : canvas_(&canvas) {
  const TraceRange range("map");
  canvas.storage_->open();
  canvas.previous_ = std::exchange(canvas.layers_, {});
  canvas.subject_.reset();
}

void Canvas::Access::publish() {
  const TraceRange range("unmap");
  canvas_->storage_->close();
  canvas_ = nullptr;
}

Canvas::Access::~Access() {
  if (canvas_ == nullptr) return;
  canvas_->forget_layers();
  canvas_->storage_->abandon();
}

}  // namespace kernelscope
