// A Runner's state as a JSON file.
#pragma once

#include <filesystem>

#include "app/core/runner.h"
#include "app/os/file.h"

namespace kernelscope {

/// Holds every parameter, chosen or not, so that it shows the same thing after a default has changed. Every
/// path in it is relative to its own folder.
void save_preset(const std::filesystem::path& path, const Runner& runner, Consent consent = Consent::kNone);

/// Throws InputError. The Runner checks the names and values.
Setup load_preset(const std::filesystem::path& path, std::span<const DemoInfo> demos);

}  // namespace kernelscope
