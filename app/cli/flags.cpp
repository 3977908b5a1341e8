#include "app/cli/flags.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/core/option_table.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

/// What CLI11 left over: the demo's name, and its parameters, which are not known before the demo is.
void take_leftovers(const std::vector<std::string>& leftovers, Flags& flags) {
  for (std::size_t i = 0; i < leftovers.size(); ++i) {
    const std::string& argument = leftovers[i];
    const std::size_t equals = argument.find('=');
    if (!argument.starts_with("--")) {
      flags.words.push_back(argument);
    } else if (equals != std::string::npos) {
      flags.parameters.emplace_back(argument.substr(2, equals - 2), argument.substr(equals + 1));
    } else {
      const bool has_value = i + 1 < leftovers.size() && !leftovers[i + 1].starts_with("--");
      flags.parameters.emplace_back(argument.substr(2), has_value ? leftovers[++i] : "");
    }
  }
}

/// CLI11 would take the next argument, even another option, in place of a value that was left out.
void require_values(std::span<const char* const> arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    const std::string_view next = i + 1 < arguments.size() ? arguments[i + 1] : "";
    for (const OptionInfo& option : kOptions) {
      const std::string flag = fmt::format("--{}", option.name);
      const bool lacks_value = argument == flag + "=" || (argument == flag && (next.empty() || next.starts_with("--")));
      if (argument.starts_with(flag + "=") && option.argument.empty()) throw InputError(flag + " takes no value");
      if (lacks_value && !option.argument.empty()) {
        throw InputError(fmt::format("{0} needs a value: {0}={1}", flag, option.argument));
      }
    }
  }
}

}  // namespace

std::vector<std::string> Flags::values(std::string_view option) const {
  const auto found = options.find(option);
  return found != options.end() ? found->second : std::vector<std::string>();
}

std::optional<std::string> Flags::value(std::string_view option) const {
  const auto found = options.find(option);
  return found != options.end() ? std::optional(found->second.back()) : std::nullopt;
}

Flags split_flags(std::span<const char* const> arguments) {
  require_values(arguments);
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const OptionInfo& option : kOptions) {
    const std::string flag = fmt::format("--{}", option.name);
    if (option.argument.empty()) {
      parser.add_flag(option.name == "help" ? "-h," + flag : flag);
    } else {
      parser.add_option(flag)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
  }
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  Flags flags;
  take_leftovers(parser.remaining(), flags);
  for (const CLI::Option* option : parser.get_options()) {
    if (option->count() > 0) flags.options[option->get_lnames().front()] = option->results();
  }
  return flags;
}

std::string options_help() {
  std::string help;
  for (const OptionInfo& option : kOptions) {
    const std::string flag = fmt::format("--{}{}{}", option.name, option.argument.empty() ? "" : "=", option.argument);
    help += fmt::format("  {:<26}{}\n", flag, option.help);
  }
  return help;
}

}  // namespace kernelscope
