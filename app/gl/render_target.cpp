#include "app/gl/render_target.h"

#include <fmt/core.h>

#include <algorithm>

namespace kernelscope {

void Viewport::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  KS_GL(glViewport(x, y, size.width, size.height));
}

Picture Viewport::read() const {
  Picture picture{.size = size, .pixels = std::vector<Rgba8>(size.area())};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  KS_GL(glReadPixels(x, y, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data()));
  const auto row = [&](int index) { return picture.pixels.data() + Size{size.width, index}.area(); };
  for (int top = 0; top < size.height / 2; ++top) std::swap_ranges(row(top), row(top + 1), row(size.height - 1 - top));
  for (Rgba8& pixel : picture.pixels) pixel.a = 255;
  return picture;
}

void Viewport::copy_to(const Viewport& to) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to.framebuffer);
  KS_GL(glBlitFramebuffer(x, y, x + size.width, y + size.height, to.x, to.y, to.x + size.width, to.y + size.height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST));
}

Viewport RenderTarget::sized(Size size) {
  if (size == size_) return viewport();
  GLint largest = 0;
  glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
  if (std::max(size.width, size.height) > largest) {
    throw Unavailable(fmt::format("this OpenGL draws at most {} pixels a side", largest));
  }
  size_ = {};
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  if (format_.samples > 0) {
    attach_renderbuffer(multisampled_, GL_COLOR_ATTACHMENT0, format_.color, size);
  } else {
    bind_texture(0);
    KS_GL(glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format_.color), size.width, size.height, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, nullptr));
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
      glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
    }
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
      glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
    }
    KS_GL(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0));
  }
  if (format_.has_depth) attach_renderbuffer(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Unavailable(fmt::format("this OpenGL cannot draw into a {}x{} framebuffer", size.width, size.height));
  }
  size_ = size;
  return viewport();
}

void RenderTarget::attach_renderbuffer(const GlRenderbuffer& renderbuffer, GLenum attachment, GLenum format,
                                       Size size) const {
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer.name());
  KS_GL(glRenderbufferStorageMultisample(GL_RENDERBUFFER, format_.samples, format, size.width, size.height));
  KS_GL(glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer.name()));
}

void RenderTarget::bind_texture(int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture_.name());
}

}  // namespace kernelscope
