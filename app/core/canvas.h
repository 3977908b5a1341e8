// The memory that a demo fills and the host application draws. Kernels only get spans, so the same code works whether
// the results reach OpenGL through CUDA interop, through a copy or from the CPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/core/camera.h"
#include "app/core/layer_storage.h"
#include "kernels/runtime/image.h"
#include "kernels/runtime/line_segment.h"
#include "kernels/runtime/vector.h"
#include "kernels/volume/mesh.h"

namespace kernelscope {

enum class MeshStyle : std::uint8_t { kPoints, kWires, kSurface };

/// How points look. A point's w, from 0 to 1, picks its color from the palette.
struct Glow {
  enum class Palette : std::uint8_t { kHeat, kTwoTone };

  Palette palette = Palette::kHeat;
  float brightness = 1;
  float bloom = 1;
};

/// What to draw of an indexed mesh, and how. A vertex lies at (position + its part's offset) * scale + shift.
struct Scenery {
  /// One piece of the mesh. Its triangles' indices are relative to the part's own first vertex.
  struct Part {
    MeshSize first;
    MeshSize size;
    Vec3f offset;
  };

  Vec3f scale{1, 1, 1};
  Vec3f shift;
  /// If true, the mesh is rotated after scaling and shifting, so that its z axis becomes the view's y axis.
  bool is_z_up = false;
  std::vector<Part> parts;
  /// If this is empty, the mesh is drawn as a lit model in front of a plain background. Otherwise scenery.frag is
  /// compiled with this macro defined, receives the `uniforms`, and draws the sky and the front faces.
  std::string shader_macro{};
  std::vector<std::pair<std::string, float>> uniforms{};
};

struct Layer {
  Size size;                      // points are one row
  std::size_t element_bytes = 0;  // 0 while the layer is not shown
  std::size_t bytes = 0;

  [[nodiscard]] bool is_shown() const { return element_bytes != 0; }
  bool operator==(const Layer&) const = default;
};

/// A layer is shown if the last step asked for it, and keeps its contents for as long as steps ask for the same size.
/// Its memory is on the frame's device, and is valid only during that step.
class Canvas {
 public:
  explicit Canvas(std::unique_ptr<LayerStorage> storage) : storage_(std::move(storage)) {}

  /// Requests the image layer. `Pixel` is Rgba8 or Grey8. If the demo has a camera, the image is stretched over the
  /// view; otherwise the user can pan and zoom it.
  template <typename Pixel = Rgba8>
  ImageView<Pixel> image(Size size) {
    return {request<Pixel>(LayerKind::kImage, size, padded_area<Pixel>(size)).data(), size.width, size.height};
  }
  /// An image that fills the view, in which the demo has itself drawn a `subject` as Frame::framing places it.
  ImageView<Rgba8> framed_image(Size size, Size subject);
  /// The "before" half of a split view. It is copied only if it has `changed` or is new.
  void original(ImageView<const Rgba8> image, bool changed);
  /// Vertices (x, y, z, 1), row after row.
  std::span<Vec4f> grid_mesh(Size size, MeshStyle style);
  std::span<Vec4f> points(int count, Glow glow);
  /// Drawn with the points, and glowing as they do.
  std::span<LineSegment> lines(int count);
  /// Memory for an indexed mesh. Ask once for each size in a step.
  MeshView mesh(MeshSize capacity);
  /// Call this after the step's other requests. If this step did not call mesh(), the mesh of earlier steps is kept,
  /// which saves an upload.
  void show(Scenery scenery);

  /// Whether this step's request created or resized the layer, so that it holds nothing yet.
  [[nodiscard]] bool is_new(LayerKind kind) const { return layer(kind) != previous_.at(index_of(kind)); }

  /// Whether the step before showed the layer.
  [[nodiscard]] bool had(LayerKind kind) const { return previous_.at(index_of(kind)).is_shown(); }

  /// Copies a layer to host memory, from OpenGL's buffer or, without OpenGL, from the device. Call it only between
  /// steps. Images are returned without their row padding.
  template <typename T>
  [[nodiscard]] std::vector<T> read(LayerKind kind) const {
    std::vector<T> elements = vector_with_capacity<T>(layer(kind).bytes / sizeof(T));
    elements.resize(layer(kind).bytes / sizeof(T));
    storage_->read(kind, 0, std::as_writable_bytes(std::span(elements)));
    return without_padding(std::move(elements), layer(kind).size);
  }
  /// Copies one part of the indexed mesh to host memory. Call it only between steps.
  [[nodiscard]] Mesh read(const Scenery::Part& part) const;

  // The rest is for the host.

  /// Makes the layers writable for as long as it lives.
  class Access {
   public:
    explicit Access(Canvas& canvas);
    ~Access();
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;

    /// Hands the layers to GL. Without this call, as when a step throws, nothing is shown.
    void publish();

   private:
    Canvas* canvas_;
  };

  /// What this step has put into a layer; empty if it has not asked for it.
  template <typename T>
  std::span<const T> written(LayerKind kind) {
    if (!layer(kind).is_shown()) return {};
    return {reinterpret_cast<const T*>(storage_->acquire(kind, layer(kind).bytes)), layer(kind).bytes / sizeof(T)};
  }
  /// Requests an image that is shown in place of the points, for as long as the camera and the view are these.
  ImageView<Rgba8> picture_of_points(const Camera& camera, Size view);
  [[nodiscard]] bool has_picture_of_points(const Camera& camera, Size view) const {
    return layer(LayerKind::kPictureOfPoints).size == view && camera == pictured_from_;
  }

  /// From now on, new layers are "poisoned": filled with NaN or an easily recognized color, so that a kernel that
  /// writes nothing cannot pass a check.
  void poison_new_layers() { poisons_ = true; }
  /// Makes every layer of the next step new.
  void forget_layers() { layers_ = {}; }

  [[nodiscard]] const Layer& layer(LayerKind kind) const { return layers_.at(index_of(kind)); }
  [[nodiscard]] MeshStyle mesh_style() const { return mesh_style_; }
  [[nodiscard]] const Scenery& scenery() const { return scenery_; }
  /// The size of what the user pans and zooms: the `subject` given to framed_image(), or else the image itself.
  [[nodiscard]] Size subject() const { return subject_.value_or(layer(LayerKind::kImage).size); }
  [[nodiscard]] bool is_framed() const { return subject_.has_value(); }
  [[nodiscard]] const Glow& glow() const { return glow_; }
  [[nodiscard]] const LayerStorage& storage() const { return *storage_; }

 private:
  template <typename T>
  std::span<T> request(LayerKind kind, Size size, std::size_t count) {
    return {reinterpret_cast<T*>(request_bytes(kind, {size, sizeof(T), count * sizeof(T)})), count};
  }
  std::byte* request_bytes(LayerKind kind, const Layer& wanted);

  std::unique_ptr<LayerStorage> storage_;
  std::array<Layer, kLayerKinds> layers_{};
  std::array<Layer, kLayerKinds> previous_{};
  MeshStyle mesh_style_ = MeshStyle::kSurface;
  Glow glow_;
  Camera pictured_from_;
  Scenery scenery_;
  std::optional<Size> subject_;
  bool poisons_ = false;
};

/// Bytes that no check could mistake for a result.
inline constexpr std::uint8_t kFloatPoison = 0xFF;  // NaN
inline constexpr std::uint8_t kPixelPoison = 0xA5;

}  // namespace kernelscope
