#pragma once

#include <span>

#include "app/core/emulation.h"
#include "app/os/subprocess.h"

namespace kernelscope::check {

struct Options {
  std::vector<std::filesystem::path> files;
  Words include_folders;
  Words defines;
  Words nvcc_flags;
  Words program_arguments;
  EmulatorOptions emulator;
  bool json = false;
  bool watch = false;
};

/// Returns nothing if it has printed the help. Throws InputError.
std::optional<Options> parse_options(std::span<const char* const> arguments);

}  // namespace kernelscope::check
