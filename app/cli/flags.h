// Splits the command line into options, parameters and the demo's name, without judging any value.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/core/parameters.h"

namespace kernelscope {

struct Flags {
  std::map<std::string, std::vector<std::string>, std::less<>> options;  // those given, by name without the dashes
  std::vector<Setting> parameters;
  std::vector<std::string> words;

  [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }
  [[nodiscard]] std::vector<std::string> values(std::string_view option) const;
  /// The last one given.
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const;
};

/// `arguments` are without the program's name. Throws InputError.
Flags split_flags(std::span<const char* const> arguments);

/// The options' part of --help.
std::string options_help();

}  // namespace kernelscope
