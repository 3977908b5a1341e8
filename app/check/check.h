// kernelscope check: compiles a whole CUDA program, and runs it on the emulator. Nothing here needs OpenGL.
#pragma once

#include <span>

#include "app/core/exit_status.h"

namespace kernelscope::check {

/// `arguments` are those after the word "check".
ExitStatus run(std::span<const char* const> arguments);

}  // namespace kernelscope::check
