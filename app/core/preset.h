// A Runner's state as a JSON file, or as a command line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/core/runner.h"

namespace kernelscope {

/// Holds every parameter, chosen or not, so that it shows the same thing after a default has changed.
void save_preset(const std::filesystem::path& path, const Runner& runner);

/// Throws InputError. The Runner checks the names and values.
Setup load_preset(const std::filesystem::path& path);

/// Without the program's name.
std::vector<std::string> arguments_of(const Runner& runner);
/// Quoted for a POSIX shell.
std::string command_line_of(const Runner& runner);

}  // namespace kernelscope
