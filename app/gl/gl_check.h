// OpenGL's functions, and checks for its errors.
#pragma once

#include <GL/glew.h>

#include "kernels/runtime/errors.h"

#define KS_GL(call) ((call), ::kernelscope::check_gl(#call, {__FILE__, __LINE__}))

namespace kernelscope {

/// Throws, naming the call and its place, if GL has recorded an error.
void check_gl(const char* call, CallSite site = CallSite::here());

/// Prints the driver's own warnings and errors on stderr, where it offers them.
void enable_gl_debug_output();

}  // namespace kernelscope
