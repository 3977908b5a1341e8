#include "app/gl/gl_check.h"

#include <fmt/core.h>

namespace kernelscope {

void check_gl(const char* call, CallSite site) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_OUT_OF_MEMORY) throw Unavailable(fmt::format("{} failed at {}: out of memory", call, site.text()));
  throw std::runtime_error(fmt::format("{} failed at {}: OpenGL error {:#06x}", call, site.text(), error));
}

}  // namespace kernelscope
