#pragma once

#include <optional>

#include "app/gl/objects.h"

namespace kernelscope {

/// Lets a shader read a buffer in place, which saves the upload into a texture. Bound for as long as it lives,
/// and no longer, since a texture would keep a deleted buffer's memory.
class BufferTexture {
 public:
  BufferTexture(int unit, GLuint buffer, GLenum format);
  /// Covers only a part of the buffer. Where GL cannot read that part in place, it reads a copy.
  BufferTexture(int unit, GLuint buffer, GLenum format, std::size_t offset, std::size_t bytes);

  /// How many texels of that size a shader can read from one of these. Past that it gets wrong values, and no error.
  static int max_texels(std::size_t texel_bytes);

 private:
  std::optional<GlBuffer> copy_;
  GlTexture texture_;
};

}  // namespace kernelscope
