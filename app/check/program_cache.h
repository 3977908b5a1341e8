// Keeps compiled programs in the user's cache, so that a second run of unchanged files does not wait for nvcc.
#pragma once

#include "app/check/nvcc.h"

namespace kernelscope::check {

struct CachedProgram {
  std::filesystem::path file;
  std::filesystem::path unoptimized_folder;  // see emulator::Request
  std::string warnings{};
  std::vector<FolderLink> folder_links{};
};

/// Compiles the program, unless the cache has it from the same options, compiler and files. Throws as compile() does.
CachedProgram compiled_program(const Options& options, const Toolchain& toolchain);

}  // namespace kernelscope::check
