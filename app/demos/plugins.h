#pragma once

#include <filesystem>

#include "app/core/demo.h"

namespace kernelscope {

/// Adds its demos to the table. Throws InputError.
void load_plugin(const std::filesystem::path& path);
/// The file that a demo was loaded from; empty for a built-in demo.
std::filesystem::path plugin_of(const DemoInfo& demo);
bool has_plugins();

}  // namespace kernelscope
