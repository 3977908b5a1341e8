// The memory behind a Canvas.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

enum class LayerKind : std::uint8_t {
  kImage,
  kOriginal,
  kGridMesh,
  kPoints,
  kVertices,
  kTriangles,
  kLines,
  kPictureOfPoints
};
inline constexpr std::size_t kLayerKinds = 8;

constexpr std::size_t index_of(LayerKind kind) { return static_cast<std::size_t>(kind); }

/// How a kernel's results reach OpenGL: written directly into its buffers (interop), copied from the GPU, or computed
/// on the CPU.
enum class Route : std::uint8_t { kInterop, kCopy, kCpu };

constexpr const char* name_of(Route route) {
  constexpr std::array kNames{"interop", "copy", "cpu"};
  return kNames.at(static_cast<std::size_t>(route));
}

class Canvas;
struct Camera;

class LayerStorage {
 public:
  explicit LayerStorage(Device device) : device_(device) {}
  virtual ~LayerStorage() = default;
  LayerStorage(const LayerStorage&) = delete;
  LayerStorage& operator=(const LayerStorage&) = delete;

  [[nodiscard]] Device device() const { return device_; }

  /// A step is open(), then any number of acquire(), then close().
  virtual void open() {}
  /// Memory for kernels to write. It keeps its contents if `bytes` is as before.
  virtual std::byte* acquire(LayerKind kind, std::size_t bytes) = 0;
  virtual void close() {}
  /// Called in place of close() if the step has failed.
  virtual void abandon() noexcept {}
  /// Copies a layer's bytes, starting at `offset`, to host memory. Call it only between steps.
  virtual void read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const = 0;
  /// False for work that only stores its results.
  [[nodiscard]] virtual bool is_drawn() const { return true; }
  /// The GL buffer that holds the layer; 0 without GL.
  [[nodiscard]] virtual unsigned gl_buffer(LayerKind /*kind*/) const { return 0; }

  /// Draws a step's points with kernels, for a view of the given size. It is set only if that may be faster than
  /// OpenGL.
  std::function<void(Canvas&, const Camera&, Size)> paint_points;

 private:
  Device device_;
};

/// Plain device memory, for work that draws nothing.
class DeviceStorage : public LayerStorage {
 public:
  using LayerStorage::LayerStorage;

  std::byte* acquire(LayerKind kind, std::size_t bytes) override;
  void read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const override;
  [[nodiscard]] bool is_drawn() const override { return false; }

 protected:
  [[nodiscard]] std::span<const std::byte> memory(LayerKind kind) const { return buffers_.at(index_of(kind)).span(); }

 private:
  std::array<Buffer<std::byte>, kLayerKinds> buffers_;
};

}  // namespace kernelscope
