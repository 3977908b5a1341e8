// A Runner's state as a command line.
#pragma once

#include <string>
#include <vector>

#include "app/core/runner.h"

namespace kernelscope {

/// Without the program's name.
std::vector<std::string> arguments_of(const Runner& runner);
/// Quoted for a POSIX shell.
std::string command_line_of(const Runner& runner);

}  // namespace kernelscope
