// Owners of GL objects. Each creates its object when it is constructed, and must be destroyed before the context is.
#pragma once

#include <bit>
#include <utility>

#include "app/gl/gl_check.h"

namespace kernelscope {

/// `Kind` has static create() and destroy(name).
template <typename Kind>
class GlObject {
 public:
  GlObject() : name_(Kind::create()) {}
  ~GlObject() {
    if (name_ != 0) Kind::destroy(name_);
  }
  GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_;
};

/// For the objects that glGen* makes and glDelete* frees.
template <auto& kGenerate, auto& kDelete>
struct Generated {
  static GLuint create() {
    GLuint name = 0;
    kGenerate(1, &name);
    return name;
  }
  static void destroy(GLuint name) { kDelete(1, &name); }
};

using GlBuffer = GlObject<Generated<glGenBuffers, glDeleteBuffers>>;
using GlTexture = GlObject<Generated<glGenTextures, glDeleteTextures>>;
using GlFramebuffer = GlObject<Generated<glGenFramebuffers, glDeleteFramebuffers>>;
using GlRenderbuffer = GlObject<Generated<glGenRenderbuffers, glDeleteRenderbuffers>>;
using GlVertexArray = GlObject<Generated<glGenVertexArrays, glDeleteVertexArrays>>;
using GlQuery = GlObject<Generated<glGenQueries, glDeleteQueries>>;

/// GL takes an offset into a buffer as a pointer.
inline const void* buffer_offset(std::size_t bytes) { return std::bit_cast<const void*>(bytes); }

/// Feeds a buffer of vec4 to attribute 0 for as long as it lives.
class VertexSource {
 public:
  explicit VertexSource(GLuint buffer) {
    glBindVertexArray(array_.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableVertexAttribArray(0);
    KS_GL(glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr));
  }

 private:
  GlVertexArray array_;
};

}  // namespace kernelscope
