// A Runner's state as a JSON file.
#pragma once

#include <filesystem>

#include "app/core/runner.h"
#include "app/os/file.h"

namespace kernelscope {

/// Saves every parameter, even those that the user did not set, so that the preset shows the same thing after a default
/// has changed. Paths in the preset are relative to the folder that it is saved in.
void save_preset(const std::filesystem::path& path, const Runner& runner, Consent consent = Consent::kNone);

/// Throws InputError. The Runner checks the names and values.
Setup load_preset(const std::filesystem::path& path, std::span<const DemoInfo> demos);

}  // namespace kernelscope
