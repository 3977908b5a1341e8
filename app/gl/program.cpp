#include "app/gl/program.h"

#include <fmt/core.h>

#include <array>
#include <string>

#include "app/core/embedded.h"

namespace kernelscope {
namespace {

using InfoLog = std::array<char, 2048>;

void attach(GLuint program, GLenum stage, std::string_view file, std::string_view preamble) {
  const std::string source = fmt::format("#version 330 core\n{}\n#line 1\n{}", preamble, embedded_file(file));
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // the program owns it now

  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return;
  InfoLog log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("shaders/{} does not compile: {}", file, log.data()));
}

}  // namespace

Program::Program(std::string_view vertex_file, std::string_view fragment_file, std::string_view preamble) {
  attach(program_.name(), GL_VERTEX_SHADER, vertex_file, preamble);
  attach(program_.name(), GL_FRAGMENT_SHADER, fragment_file, preamble);
  KS_GL(glLinkProgram(program_.name()));

  GLint linked = GL_FALSE;
  glGetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  InfoLog log{};
  glGetProgramInfoLog(program_.name(), log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("shaders/{} does not link: {}", fragment_file, log.data()));
}

}  // namespace kernelscope
