#pragma once

#include "app/gl/objects.h"
#include "app/io/data.h"

namespace kernelscope {

/// A rectangle of a framebuffer, in GL's terms: y counts from the bottom.
struct Viewport {
  GLuint framebuffer = 0;
  int x = 0;
  int y = 0;
  Size size;

  void bind() const;
  /// Returns the pixels, made opaque and with the top row first.
  [[nodiscard]] Picture read() const;
  /// `to` is of the same size.
  void copy_to(const Viewport& to) const;
};

/// An off-screen framebuffer.
class RenderTarget {
 public:
  struct Format {
    GLenum color = GL_RGBA8;
    bool has_depth = false;
    int samples = 0;  // a multisampled target has no texture to read
  };

  explicit RenderTarget(Format format) : format_(format) {}

  /// Reallocates if the size is new.
  Viewport sized(Size size);
  [[nodiscard]] Viewport viewport() const { return {.framebuffer = framebuffer_.name(), .size = size_}; }
  void bind_texture(int unit) const;

 private:
  void attach_renderbuffer(const GlRenderbuffer& renderbuffer, GLenum attachment, GLenum format, Size size) const;

  Format format_;
  Size size_;
  GlFramebuffer framebuffer_;
  GlTexture texture_;
  GlRenderbuffer multisampled_;
  GlRenderbuffer depth_;
};

}  // namespace kernelscope
