// The files that this run reads. The functions of file.h note them, and refuse to replace them.
#pragma once

#include <filesystem>

namespace kernelscope {

/// Until this is called, any file may be replaced.
void protect_inputs();

/// For a file that a library opens, or that will be read only later.
void note_input(const std::filesystem::path& path);

/// Throws InputError if `output` is an input, by whatever name or link.
void require_not_input(const std::filesystem::path& output);

/// Absolute, with links followed as far as the path exists.
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace kernelscope
