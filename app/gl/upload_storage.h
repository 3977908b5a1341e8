#pragma once

#include <bitset>

#include "app/core/layer_storage.h"
#include "app/gl/layer_buffers.h"

namespace kernelscope {

/// The copy and cpu routes: kernels write the device's own memory, and each layer that they wrote is uploaded,
/// from a GPU by way of pinned memory.
class UploadStorage final : public DeviceStorage {
 public:
  using DeviceStorage::DeviceStorage;

  void open() override { written_.reset(); }
  std::byte* acquire(LayerKind kind, std::size_t bytes) override;
  void close() override;
  void read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const override {
    buffers_.read(kind, offset, into);
  }
  [[nodiscard]] bool is_drawn() const override { return true; }
  [[nodiscard]] unsigned gl_buffer(LayerKind kind) const override { return buffers_.name(kind); }

 private:
  std::span<const std::byte> on_host(std::span<const std::byte> contents);

  LayerBuffers buffers_;
  std::bitset<kLayerKinds> written_;
  Allocation pinned_;
};

}  // namespace kernelscope
