// The part of the command line that is about the demo: its name, preset, files and parameters.
#pragma once

#include <optional>

#include "app/cli/options.h"

namespace kernelscope {

struct SetupFlags {
  std::string preset;
  std::vector<std::filesystem::path> files;
  std::vector<Setting> source_settings;
  KernelOptions kernel;
  std::optional<std::uint64_t> seed;
  /// The arguments that are not options: the demo's name, and its parameters, which can be parsed only once the demo is
  /// known.
  std::vector<std::string> leftovers;
  /// The overridable options that were given. checked_setup() removes those that name a parameter of the demo.
  std::vector<Setting> overridable;
};

/// Loads the preset, if any, and lets the flags override it. Throws InputError for whatever does not suit the demo, but
/// does not open the demo's input files.
Setup checked_setup(SetupFlags& flags, const std::vector<OptionInfo>& options);

}  // namespace kernelscope
