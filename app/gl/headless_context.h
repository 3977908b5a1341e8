#pragma once

#include <memory>
#include <optional>

#include "app/gl/context.h"

namespace kernelscope {

/// A context through EGL, with no display and no default framebuffer. It is on that CUDA device if EGL offers it,
/// else on any that works. Throws Unavailable.
std::unique_ptr<GlContext> open_headless_context(std::optional<int> preferred_cuda_ordinal);

}  // namespace kernelscope
