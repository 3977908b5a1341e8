#include "app/gl/layer_buffers.h"

namespace kernelscope {
namespace {

/// Binds a buffer briefly: left bound, a PBO would redirect every texture upload.
class Binding {
 public:
  Binding(LayerKind kind, GLuint buffer)
      : target_(kind == LayerKind::kImage || kind == LayerKind::kOriginal ? GL_PIXEL_UNPACK_BUFFER : GL_ARRAY_BUFFER) {
    glBindBuffer(target_, buffer);
  }
  ~Binding() { glBindBuffer(target_, 0); }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

  [[nodiscard]] GLenum target() const { return target_; }

 private:
  GLenum target_;
};

}  // namespace

void LayerBuffers::reallocate(LayerKind kind, std::size_t bytes) {
  bytes_.at(index_of(kind)) = 0;
  buffers_.at(index_of(kind)) = GlBuffer();
  const Binding bound(kind, name(kind));
  KS_GL(glBufferData(bound.target(), static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW));
  bytes_.at(index_of(kind)) = bytes;
}

void LayerBuffers::upload(LayerKind kind, std::span<const std::byte> contents) {
  if (bytes(kind) != contents.size()) reallocate(kind, contents.size());
  const Binding bound(kind, name(kind));
  KS_GL(glBufferSubData(bound.target(), 0, static_cast<GLsizeiptr>(contents.size()), contents.data()));
}

void LayerBuffers::read(LayerKind kind, std::size_t offset, std::span<std::byte> into) const {
  if (into.empty()) return;
  // Through a second buffer, since a driver may move a buffer that is read directly out of video memory.
  const GlBuffer staging;
  const auto size = static_cast<GLsizeiptr>(into.size());
  const Binding bound(kind, name(kind));
  glBindBuffer(GL_COPY_WRITE_BUFFER, staging.name());
  KS_GL(glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_READ));
  KS_GL(glCopyBufferSubData(bound.target(), GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), 0, size));
  KS_GL(glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, size, into.data()));
}

}  // namespace kernelscope
