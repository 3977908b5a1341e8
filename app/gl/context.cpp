#include "app/gl/context.h"

#include <cstdio>

#include "app/gl/gl_check.h"
#include "kernels/runtime/device.h"

namespace kernelscope {
namespace {

std::string text_of(const GLubyte* text) { return reinterpret_cast<const char*>(text); }

void GLAPIENTRY print_debug_message(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum severity,
                                    GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  if (severity != GL_DEBUG_SEVERITY_NOTIFICATION) static_cast<void>(std::fprintf(stderr, "OpenGL: %s\n", message));
}

/// Prints the driver's own warnings and errors on stderr, where it offers them.
void enable_gl_debug_output() {
  if (GLEW_KHR_debug == GL_FALSE) return;
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  KS_GL(glDebugMessageCallback(print_debug_message, nullptr));
}

}  // namespace

void GlContext::load_functions() {
  const GLenum status = glewInit();
  // Under EGL and Wayland, GLEW misses a GLX display only after it has loaded every GL function.
  if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
    throw Unavailable("cannot load OpenGL's functions: " + text_of(glewGetErrorString(status)));
  }
  if (debug_mode()) enable_gl_debug_output();
}

std::string gl_renderer() { return text_of(glGetString(GL_RENDERER)); }

std::string gl_version() { return text_of(glGetString(GL_VERSION)); }

bool gl_is_software() {
  const std::string renderer = gl_renderer();
  return renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
}

}  // namespace kernelscope
