#include "app/gl/upload_storage.h"

namespace kernelscope {

std::byte* UploadStorage::acquire(LayerKind kind, std::size_t bytes) {
  written_.set(index_of(kind));
  return DeviceStorage::acquire(kind, bytes);
}

void UploadStorage::close() {
  for (std::size_t index = 0; index < kLayerKinds; ++index) {
    const auto kind = static_cast<LayerKind>(index);
    if (written_[index]) buffers_.upload(kind, on_host(memory(kind)));
  }
}

std::span<const std::byte> UploadStorage::on_host(std::span<const std::byte> contents) {
  if (!device().is_gpu()) return contents;
  if (pinned_.get_deleter().bytes < contents.size()) pinned_ = allocate(MemoryKind::kPinned, contents.size());
  copy_bytes(device(), pinned_.get(), contents.data(), contents.size());
  return {pinned_.get(), contents.size()};
}

}  // namespace kernelscope
