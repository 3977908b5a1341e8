#pragma once

#include <filesystem>

namespace kernelscope {

/// Adds its demos to the table. Throws InputError.
void load_plugin(const std::filesystem::path& path);

}  // namespace kernelscope
