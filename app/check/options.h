#pragma once

#include <span>

#include "app/core/emulation.h"
#include "app/os/subprocess.h"
#include "app/report/sweep.h"

namespace kernelscope::check {

struct Options {
  std::vector<std::filesystem::path> files;
  Words include_folders;
  Words defines;
  Words nvcc_flags;
  Words program_arguments;
  EmulatorOptions emulator;
  std::vector<Variant> variants;     // of --sweep
  std::optional<double> time_limit;  // of a whole program, in seconds
  std::filesystem::path report;
  bool each = false;
  bool json = false;
  bool watch = false;

  [[nodiscard]] bool has_many_programs() const { return each || !variants.empty(); }
};

/// Returns nothing if it has printed the help. Throws InputError.
std::optional<Options> parse_options(std::span<const char* const> arguments);

}  // namespace kernelscope::check
