#include "app/core/layer_storage.h"

namespace kernelscope {

std::byte* DeviceStorage::acquire(LayerKind kind, std::size_t bytes) {
  Buffer<std::byte>& buffer = buffers_.at(index_of(kind));
  if (buffer.size() != bytes) {
    buffer = {};  // first, so that the old and the new need not both fit
    buffer = Buffer<std::byte>(device(), bytes);
  }
  return buffer.data();
}

void DeviceStorage::read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const {
  copy_bytes(device(), into.data(), memory(kind).data() + offset, into.size());
}

}  // namespace kernelscope
