#pragma once

#include <array>
#include <span>

#include "app/core/layer_storage.h"
#include "app/gl/objects.h"

namespace kernelscope {

/// The GL buffer behind each layer, on any route: a VBO for vertices, a PBO for pixels.
class LayerBuffers {
 public:
  [[nodiscard]] GLuint name(LayerKind kind) const { return buffers_.at(index_of(kind)).name(); }
  [[nodiscard]] std::size_t bytes(LayerKind kind) const { return bytes_.at(index_of(kind)); }

  void reallocate(LayerKind kind, std::size_t bytes);
  void upload(LayerKind kind, std::span<const std::byte> contents);
  void read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const;

 private:
  std::array<GlBuffer, kLayerKinds> buffers_;
  std::array<std::size_t, kLayerKinds> bytes_{};
};

}  // namespace kernelscope
