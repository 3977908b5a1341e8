#include "app/gl/interop.h"

#include "app/gl/layer_buffers.h"
#if KERNELSCOPE_CUDA
#include <cuda_gl_interop.h>

#include <vector>

#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {

#if KERNELSCOPE_CUDA
namespace {

struct Unregister {
  void operator()(cudaGraphicsResource* resource) const noexcept { forgive(cudaGraphicsUnregisterResource(resource)); }
};
using Registration = std::unique_ptr<cudaGraphicsResource, Unregister>;

/// A buffer is registered once for each size it takes. Mapping has a fixed cost that dwarfs most kernels,
/// so all the layers are mapped in one call and unmapped in one, on the stream that the kernels use.
class InteropStorage final : public LayerStorage {
 public:
  using LayerStorage::LayerStorage;

  void open() override {
    std::vector<cudaGraphicsResource_t> resources;
    for (const Registration& registration : registrations_) {
      if (registration) resources.push_back(registration.get());
    }
    if (!resources.empty()) KS_CUDA(cudaGraphicsMapResources(static_cast<int>(resources.size()), resources.data()));
    mapped_ = std::move(resources);
  }

  std::byte* acquire(LayerKind kind, std::size_t bytes) override {
    const Registration& registration = registrations_.at(index_of(kind));
    if (!registration || buffers_.bytes(kind) != bytes) reallocate(kind, bytes);
    void* memory = nullptr;  // may differ at each map
    std::size_t mapped_bytes = 0;
    KS_CUDA(cudaGraphicsResourceGetMappedPointer(&memory, &mapped_bytes, registration.get()));
    if (mapped_bytes < bytes) throw std::runtime_error("CUDA mapped less of a GL buffer than was allocated");
    return static_cast<std::byte*>(memory);
  }

  void close() override { KS_CUDA(unmap()); }
  void abandon() noexcept override { forgive(unmap()); }

  void read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const override {
    buffers_.read(kind, offset, into);
  }
  [[nodiscard]] unsigned gl_buffer(LayerKind kind) const override { return buffers_.name(kind); }

 private:
  cudaError_t unmap() noexcept {
    if (mapped_.empty()) return cudaSuccess;
    const cudaError_t status = cudaGraphicsUnmapResources(static_cast<int>(mapped_.size()), mapped_.data());
    mapped_.clear();
    return status;
  }

  /// Leaves the other layers mapped: the demo may hold pointers into them.
  void reallocate(LayerKind kind, std::size_t bytes) {
    Registration& registration = registrations_.at(index_of(kind));
    cudaGraphicsResource_t resource = registration.get();
    if (std::erase(mapped_, resource) != 0) KS_CUDA(cudaGraphicsUnmapResources(1, &resource));
    registration.reset();
    buffers_.reallocate(kind, bytes);
    // Not write-discard: a layer keeps what earlier steps wrote.
    KS_CUDA(cudaGraphicsGLRegisterBuffer(&resource, buffers_.name(kind), cudaGraphicsRegisterFlagsNone));
    registration.reset(resource);
    KS_CUDA(cudaGraphicsMapResources(1, &resource));
    mapped_.push_back(resource);
  }

  LayerBuffers buffers_;
  std::array<Registration, kLayerKinds> registrations_;  // after the buffers, so that they go first
  std::vector<cudaGraphicsResource_t> mapped_;
};

}  // namespace

std::unique_ptr<LayerStorage> make_interop_storage(Device device) { return std::make_unique<InteropStorage>(device); }

std::optional<int> cuda_device_of_current_context() {
  if (cuda_inventory().gpus.empty()) return std::nullopt;
  unsigned count = 0;
  int ordinal = 0;
  const cudaError_t status = cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll);
  forgive(status);
  return status == cudaSuccess && count > 0 ? std::optional(ordinal) : std::nullopt;
}
#else
std::unique_ptr<LayerStorage> make_interop_storage(Device /*device*/) { throw Unavailable(cuda_inventory().why_none); }

std::optional<int> cuda_device_of_current_context() { return std::nullopt; }
#endif

}  // namespace kernelscope
