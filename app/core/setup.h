#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "app/core/parameters.h"

namespace kernelscope {

/// For a demo that compiles the user's file.
struct KernelOptions {
  std::filesystem::path input;
  std::vector<std::string> defines;  // each NAME or NAME=VALUE
  bool fast_math = false;

  bool operator==(const KernelOptions&) const = default;
};

/// Throws InputError unless `define` is NAME or NAME=VALUE on one line.
void require_define(std::string_view define);

/// The prefix for the names of parameters that a user's source file declares, so that they cannot clash with a flag.
inline constexpr std::string_view kSourceParameterPrefix = "set ";
inline std::string source_parameter_name(std::string_view name) {
  return std::string(kSourceParameterPrefix).append(name);
}
inline bool is_source_parameter(std::string_view parameter) { return parameter.starts_with(kSourceParameterPrefix); }
inline std::string_view bare_name(std::string_view parameter) {
  return parameter.substr(is_source_parameter(parameter) ? kSourceParameterPrefix.size() : 0);
}

/// What the user chose for one demo, by flags, preset or panel. Later settings win.
struct Setup {
  std::string demo;
  std::vector<Setting> settings;
  std::vector<std::filesystem::path> files;
  std::uint64_t seed = 1;
  KernelOptions kernel{};
};

/// Doubles, and so JSON, hold every whole number up to this one.
inline constexpr Range kSeedRange{0, 9007199254740991.0};

}  // namespace kernelscope
