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
  /// What is no option: the demo's name, and its parameters, which cannot be known before the demo is.
  std::vector<std::string> leftovers;
  /// The options that yield. Those that turn out to be the demo's parameters are taken out.
  std::vector<Setting> overridable;
};

/// The preset, with the flags laid over it. Throws InputError for whatever does not suit the demo, but opens no file
/// of the demo's.
Setup checked_setup(SetupFlags& flags, const std::vector<OptionInfo>& options);

}  // namespace kernelscope
