// A Runner's state as a JSON file.
#pragma once

#include <filesystem>

#include "app/core/runner.h"

namespace kernelscope {

/// Holds every parameter, chosen or not, so that it shows the same thing after a default has changed.
void save_preset(const std::filesystem::path& path, const Runner& runner);

/// Throws InputError. The Runner checks the names and values.
Setup load_preset(const std::filesystem::path& path);

}  // namespace kernelscope
