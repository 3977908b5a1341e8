// --list and --help.
#include <fmt/format.h>

#include "app/core/json.h"
#include "app/core/names.h"
#include "app/core/runner.h"
#include "app/demos/demo_table.h"
#include "app/modes/headless.h"
#include "app/modes/modes.h"

namespace kernelscope {
namespace {

using enum Parameter::Shared;

std::string default_text(const Parameter& parameter) {
  std::string text = to_text(parameter.default_value());
  if (text.empty()) return "none";
  const std::optional<double> smaller = parameter.cpu_size();
  return smaller ? fmt::format("{} ({} when drawn on the CPU)", text, *smaller) : text;
}

Json describe(const Parameter& parameter) {
  const bool is_choice = parameter.type == Parameter::Type::kChoice;
  return {{"name", parameter.name},
          {"type", parameter.type_name()},
          {"default", json_of(parameter, parameter.default_value())},
          {"min", parameter.has_range() ? json_of(parameter, parameter.range.min) : Json()},
          {"max", parameter.has_range() ? json_of(parameter, parameter.range.max) : Json()},
          {"choices", is_choice ? Json(parameter.choices) : Json()},
          {"help", parameter.help}};
}

void print_json(std::span<const DemoInfo> demos) {
  Json list = Json::array();
  for (const DemoInfo& demo : demos) {
    const DemoInstance instance(demo);
    Json parameters = Json::array();
    for (const Parameter& parameter : instance.parameters().all()) parameters.push_back(describe(parameter));
    list.push_back(
        {{"name", demo.name}, {"summary", demo.summary}, {"formats", demo.formats}, {"parameters", parameters}});
  }
  fmt::print("{}", text_of({{"demos", list}}));
}

std::string files_text(const DemoInfo& demo) {
  return (demo.opens.empty() ? "" : "--file opens " + demo.opens + ". ") +
         (demo.formats.empty() ? "It has no --output." : "--output writes " + list_of(demo.formats) + ".");
}

void print_row(const Parameter& parameter, const std::string& default_value) {
  fmt::print("| `--{}` | {} | {} | {} |\n", parameter.name, default_value, parameter.allowed(), parameter.help);
}

/// The parameters that the host adds are listed once, so that they do not fill every demo's table.
void print_shared(Parameter::Shared group) {
  for (const DemoInfo& demo : all_demos()) {
    const DemoInstance instance(demo);
    const auto& parameters = instance.parameters().all();
    for (const Parameter& each : parameters) {
      if (each.shared == group) print_row(each, each.shared == kCamera ? "The demo's own" : default_text(each));
    }
    if (std::ranges::count(parameters, group, &Parameter::shared) != 0) return;
  }
}

void print_markdown(std::span<const DemoInfo> demos) {
  constexpr std::string_view kColumns = "| Flag | Default | Values | Meaning |\n|---|---|---|---|\n";
  fmt::print("# Options and parameters\n\nMade by `kernelscope --list --markdown`.\n\n## Options\n\n");
  fmt::print("Every demo takes these.\n\n| Option | Meaning |\n|---|---|\n");
  for (const OptionInfo& option : all_options()) {
    std::string usage;
    for (const char letter : option.usage) usage += letter == '|' ? std::string("\\|") : std::string(1, letter);
    fmt::print("| `{}` | {} |\n", usage, option.help);
  }
  fmt::print(
      "\n## Camera\n\nA demo's parameters are each a flag, a widget and a preset entry. A scene has these.\n\n{}",
      kColumns);
  print_shared(kCamera);
  fmt::print("\n## Pan and zoom\n\nA flat picture has these.\n\n{}", kColumns);
  print_shared(kFraming);

  for (const DemoInfo& demo : demos) {
    fmt::print("\n## {}\n\n{}. {}\n\n{}\n\n{}", demo.name, demo.summary, demo.about, files_text(demo), kColumns);
    const DemoInstance instance(demo);
    std::vector<std::string> shared;
    for (const Parameter& parameter : instance.parameters().all()) {
      const char* link =
          parameter.shared == kCamera ? "the [camera](#camera)'s" : "those for [pan and zoom](#pan-and-zoom)";
      if (parameter.shared == kNo) {
        print_row(parameter, default_text(parameter));
      } else if (shared.empty() || shared.back() != link) {
        shared.emplace_back(link);
      }
    }
    fmt::print("\nIt also takes {}.\n", fmt::join(shared, ", and "));
  }
}

void print_names(std::span<const DemoInfo> demos, std::string_view indent) {
  for (const DemoInfo& demo : demos) fmt::print("{}{:<12}{}\n", indent, demo.name, demo.summary);
}

void print_demo_help(const DemoInfo& demo, const Options& options) {
  // A live file's own parameters are known only once it is compiled.
  const DemoInstance plain(demo);
  const bool compiles = options.is_live && options.customises_demo();
  const auto headless = compiles ? std::make_unique<Headless>(options, GlNeed::kNone) : nullptr;
  const auto compiled = compiles ? headless->make_runner(demo, Sizes::kSameEverywhere) : nullptr;
  fmt::print("Usage: kernelscope {} [--PARAMETER=VALUE ...] [OPTION ...]\n\n{}.\n{}\n\nParameters:\n", demo.name,
             demo.summary, files_text(demo));
  for (const Parameter& parameter : (compiles ? compiled->parameters() : plain.parameters()).all()) {
    fmt::print("  --{:<13} {}\n{:18}{}; default {}\n", parameter.name, parameter.help, "", parameter.allowed(),
               default_text(parameter));
  }
  fmt::print("\n'kernelscope --help' lists the options.\n");
}

}  // namespace

ExitStatus run_list(const Options& options, std::span<const DemoInfo> demos) {
  if (options.json) {
    print_json(demos);
  } else if (options.markdown) {
    print_markdown(demos);
  } else {
    print_names(demos, "");
  }
  return kSuccess;
}

ExitStatus run_help(const Options& options) {
  if (!options.setup.demo.empty()) {
    print_demo_help(find_demo(options.setup.demo), options);
    return kSuccess;
  }
  fmt::print("{}Demos:\n", options_help());
  print_names(all_demos(), "  ");
  fmt::print("\n'kernelscope check FILE.cu ...' runs a whole CUDA program with no GPU; see its --help.");
  fmt::print("\nExit status: 0 fine; 1 a check failed or the run broke; 2 bad input; 3 this machine cannot do it.\n");
  return kSuccess;
}

}  // namespace kernelscope
