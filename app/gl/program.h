#pragma once

#include <glm/mat4x4.hpp>
#include <string_view>

#include "app/gl/objects.h"

namespace kernelscope {

/// A vertex shader and a fragment shader from the shaders folder, linked.
class Program {
 public:
  /// `preamble` goes in front of both, for #defines that choose a variant.
  Program(std::string_view vertex_file, std::string_view fragment_file, std::string_view preamble = {});

  /// Call it before set().
  void use() const { KS_GL(glUseProgram(program_.name())); }
  void set(const char* uniform, int value) const { glUniform1i(location(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(location(uniform), value); }
  void set(const char* uniform, glm::vec2 value) const { glUniform2f(location(uniform), value.x, value.y); }
  void set(const char* uniform, glm::vec3 value) const { glUniform3fv(location(uniform), 1, &value.x); }
  void set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(location(uniform), 1, GL_FALSE, &value[0].x);
  }

 private:
  struct Kind {
    static GLuint create() { return glCreateProgram(); }
    static void destroy(GLuint name) { glDeleteProgram(name); }
  };

  [[nodiscard]] GLint location(const char* uniform) const { return glGetUniformLocation(program_.name(), uniform); }

  GlObject<Kind> program_;
};

/// A fragment shader that is run over the whole viewport.
class ScreenPass : public Program {
 public:
  explicit ScreenPass(std::string_view fragment_file, std::string_view preamble = {})
      : Program("screen.vert", fragment_file, preamble) {}

  void draw() const {
    glBindVertexArray(no_vertices_.name());
    KS_GL(glDrawArrays(GL_TRIANGLES, 0, 3));
  }

 private:
  GlVertexArray no_vertices_;
};

}  // namespace kernelscope
