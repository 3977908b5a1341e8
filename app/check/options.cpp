// The other commands use CLI11. This one uses the C library's getopt_long, since pip builds it too and cannot get
// CLI11.
#include "app/check/options.h"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <functional>

#include "app/core/setup.h"
#include "app/core/value.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::check {
namespace {

struct OptionSpec {
  std::string name;   // with its dashes
  std::string value;  // what the help calls it; empty if the option takes none
  std::string help;
  std::function<void(const std::string&)> take;

  [[nodiscard]] bool is_long() const { return name.starts_with("--"); }
};

std::vector<OptionSpec> option_specs(Options& options) {
  using Text = const std::string&;
  return {
      {"-I", "DIR", "Where else to look for headers", [&](Text text) { options.include_folders.push_back(text); }},
      {"-D", "NAME=VALUE", "A macro", [&](Text text) { options.defines.push_back(text); }},
      {"--nvcc", "FLAG", "A flag for nvcc, such as --nvcc=-std=c++20",
       [&](Text text) { options.nvcc_flags.push_back(text); }},
      {"--arch", "sm_XY", "The card to stand for (this machine's, or else sm_89)",
       [&](Text text) { options.emulator.set_architecture(text); }},
      {"--checks", "on|off", "Off looks for no races or uninitialized reads and counts nothing, for speed",
       [&](Text text) { options.emulator.set_checks(text); }},
      {"--timeout", "S", "Stop a launch that takes longer (60); 0 for never",
       [&](Text text) { options.emulator.set_timeout(text); }},
      {"--time-limit", "S",
       "Stop a program that takes longer; 0 for never. With --each or --sweep, twice --timeout plus 5",
       [&](Text text) { options.time_limit = parse_number("time-limit", text, {0, 1e9}); }},
      {"--each", "", "Every file is a program of its own; ends with a table", [&](Text) { options.each = true; }},
      {"--sweep", "NAME=A,B,C", "Run once for each value of a macro, and compare the counters; may be repeated",
       [&](Text text) { add_sweep(options.variants, text); }},
      {"--report", "F.html", "Write the source with its findings and counters; with --each or --sweep, name a folder",
       [&](Text text) { options.report = text; }},
      {"--json", "", "Print one JSON document, with the program's output in it", [&](Text) { options.json = true; }},
      {"--watch", "", "Run again at each save", [&](Text) { options.watch = true; }}};
}

void print_help(const std::vector<OptionSpec>& specs) {
  const auto row = [](std::string_view name, std::string_view help) { fmt::print("  {:<28}{}\n", name, help); };
  fmt::print(
      "Compiles the files into one CUDA program, and runs it on the emulator.\n"
      "Usage: kernelscope check [OPTIONS] [FILE...]\n\nPositionals:\n");
  row("FILE ...", "The .cu files, and any C or C++ files beside them");
  fmt::print("\nOptions:\n");
  row("-h,--help", "Print this help message and exit");
  for (const OptionSpec& spec : specs) row(spec.name + " " + spec.value, spec.help);
  fmt::print(
      "\nWhatever follows -- is for the program.\n\n"
      "Exit status: 0 the program returned 0 with no finding; 1 a finding, or the program failed;\n"
      "2 it does not compile; 3 it needs something that the emulator lacks, or there is no compiler.\n");
}

[[noreturn]] void refuse_usage(std::string_view why) {
  throw InputError(fmt::format("{}; see 'kernelscope check --help'", why));
}

/// Applies each option, and returns the positional arguments.
Words apply_options(const std::vector<OptionSpec>& specs, std::span<const char* const> arguments) {
  // "-" makes getopt_long return kPositional for a positional argument, and ":" turns off its own error messages.
  constexpr int kPositional = 1;
  std::string short_options = "-:";
  std::vector<option> long_options;
  for (const OptionSpec& spec : specs) {
    if (spec.is_long()) {
      long_options.push_back({&spec.name[2], spec.value.empty() ? no_argument : required_argument});
    } else {
      short_options += spec.name.substr(1) + ":";
    }
  }
  long_options.emplace_back();  // marks the end
  std::vector<const char*> words{"check"};
  words.insert(words.end(), arguments.begin(), arguments.end());

  Words positionals;
  optind = 0;  // makes getopt_long start afresh
  for (int at = 1; at < std::ssize(words); at = optind) {
    const int code = getopt_long(static_cast<int>(words.size()), const_cast<char**>(words.data()),
                                 short_options.c_str(), long_options.data(), nullptr);
    const std::string_view word = words[at];
    if (code == kPositional) {
      positionals.emplace_back(word);
      continue;
    }
    // getopt_long also accepts abbreviations. They are refused, since adding a similar option would break them.
    const std::string_view name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    const auto spec = std::ranges::find(specs, name, &OptionSpec::name);
    if (spec == specs.end()) refuse_usage(fmt::format("check has no option {}", name));
    if (code == '?') refuse_usage(fmt::format("{} takes no value", name));
    const std::string value = optarg != nullptr ? optarg : "";
    if (value.empty() && !spec->value.empty()) refuse_usage(fmt::format("{} needs a value, {}", name, spec->value));
    spec->take(value);
  }
  return positionals;
}

}  // namespace

std::optional<Options> parse_options(std::span<const char* const> arguments) {
  Options options;
  const std::vector<OptionSpec> specs = option_specs(options);
  const auto own_end = std::ranges::find(arguments, std::string_view("--"));
  if (own_end != arguments.end()) options.program_arguments.assign(own_end + 1, arguments.end());
  const std::span own(arguments.begin(), own_end);
  if (std::ranges::any_of(own, [](std::string_view word) { return word == "-h" || word == "--help"; })) {
    print_help(specs);
    return std::nullopt;
  }
  const Words files = apply_options(specs, own);
  if (files.empty()) throw InputError("check needs a file, as in 'kernelscope check my.cu'");
  if (options.each && !options.variants.empty()) throw InputError("--each and --sweep cannot be used together");
  options.files.assign(files.begin(), files.end());
  for (const std::string& define : options.defines) require_define(define);
  return options;
}

}  // namespace kernelscope::check
