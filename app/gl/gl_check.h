// OpenGL's functions, and checks for its errors.
#pragma once

#include <GL/glew.h>

#include "kernels/runtime/errors.h"

#define KS_GL(call) ((call), ::kernelscope::check_gl(#call, {__FILE__, __LINE__}))

namespace kernelscope {

/// Throws, naming the call and its place, if GL has recorded an error.
void check_gl(const char* call, CallSite site = CallSite::here());

}  // namespace kernelscope
