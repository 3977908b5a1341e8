#pragma once

#include "app/cli/options.h"
#include "app/core/runner.h"
#include "app/gl/front_end.h"

namespace kernelscope {

/// CUDA cannot recover from a fault that the guard has not caught. This replaces the process by one with the same
/// settings, whose window shows `fault` and waits for a save.
[[noreturn]] void restart_process(const Runner& runner, const Options& options, const FrontEnd& window,
                                  const std::string& fault);

}  // namespace kernelscope
