#include "app/gl/buffer_texture.h"

#include <algorithm>
#include <limits>

#include "app/gl/context.h"

namespace kernelscope {
namespace {

/// How far into its buffer a texture can read. Mesa's softpipe wraps around after 512 KiB, whatever limit it reports
/// and wherever the texture begins, so it would show the top of an image again and again.
std::size_t readable_bytes() {
  constexpr std::size_t kOnSoftpipe = std::size_t{512} * 1024;
  return gl_renderer().starts_with("softpipe") ? kOnSoftpipe : std::numeric_limits<std::size_t>::max();
}

}  // namespace

BufferTexture::BufferTexture(int unit, GLuint buffer, GLenum format) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
  KS_GL(glTexBuffer(GL_TEXTURE_BUFFER, format, buffer));
}

BufferTexture::BufferTexture(int unit, GLuint buffer, GLenum format, std::size_t offset, std::size_t bytes)
    : BufferTexture(unit, 0, format) {
  const auto start = static_cast<GLintptr>(offset);
  const auto size = static_cast<GLsizeiptr>(bytes);
  if (GLEW_ARB_texture_buffer_range == GL_TRUE && offset + bytes <= readable_bytes()) {
    KS_GL(glTexBufferRange(GL_TEXTURE_BUFFER, format, buffer, start, size));
    return;
  }
  const GLuint copy = copy_.emplace().name();
  glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
  KS_GL(glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STREAM_COPY));
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  KS_GL(glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, start, 0, size));
  KS_GL(glTexBuffer(GL_TEXTURE_BUFFER, format, copy));
}

int BufferTexture::max_texels(std::size_t texel_bytes) {
  int reported = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &reported);
  return static_cast<int>(std::min<std::size_t>(reported, readable_bytes() / texel_bytes));
}

}  // namespace kernelscope
