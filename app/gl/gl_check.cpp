#include "app/gl/gl_check.h"

#include <fmt/core.h>

#include <cstdio>

namespace kernelscope {
namespace {

void GLAPIENTRY print_debug_message(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum severity,
                                    GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  if (severity != GL_DEBUG_SEVERITY_NOTIFICATION) static_cast<void>(std::fprintf(stderr, "OpenGL: %s\n", message));
}

}  // namespace

void check_gl(const char* call, CallSite site) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_OUT_OF_MEMORY) throw Unavailable(fmt::format("{} failed at {}: out of memory", call, site.text()));
  throw std::runtime_error(fmt::format("{} failed at {}: OpenGL error {:#06x}", call, site.text(), error));
}

void enable_gl_debug_output() {
  if (GLEW_KHR_debug == GL_FALSE) return;
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  KS_GL(glDebugMessageCallback(print_debug_message, nullptr));
}

}  // namespace kernelscope
