#include "app/check/options.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/core/setup.h"
#include "app/core/value.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::check {

std::optional<Options> parse_options(std::span<const char* const> arguments) {
  using Text = const std::string&;
  Options options;
  CLI::App app("Compiles the files into one CUDA program, and runs it on the emulator.", "kernelscope check");
  app.footer(
      "Whatever follows -- is for the program.\n\n"
      "Exit status: 0 the program returned 0 with no finding; 1 a finding, or the program failed;\n"
      "2 it does not compile; 3 it needs something that the emulator lacks, or there is no compiler.");
  const auto add = [&](const char* name, const char* value, const char* help, const std::function<void(Text)>& take) {
    return app.add_option(name)->description(help)->type_name(value)->take_all()->each(take);
  };
  Words files;
  app.add_option("FILE", files, "The .cu files, and any C or C++ files beside them")->type_name("");
  add("-I", "DIR", "Where else to look for headers", [&](Text text) { options.include_folders.push_back(text); });
  add("-D", "NAME=VALUE", "A macro", [&](Text text) { options.defines.push_back(text); });
  add("--nvcc", "FLAG", "A flag for nvcc, such as --nvcc=-std=c++20",
      [&](Text text) { options.nvcc_flags.push_back(text); });
  add("--arch", "sm_XY", "The card to stand for (this machine's, or else sm_89)",
      [&](Text text) { options.emulator.set_architecture(text); });
  add("--checks", "on|off", "Off looks for no races or uninitialized reads and counts nothing, for speed",
      [&](Text text) { options.emulator.set_checks(text); });
  add("--timeout", "S", "Stop a launch that takes longer (60); 0 for never",
      [&](Text text) { options.emulator.set_timeout(text); });
  add("--time-limit", "S",
      "Stop a program that takes longer; 0 for never. With --each or --sweep, twice --timeout plus 5",
      [&](Text text) { options.time_limit = parse_number("time-limit", text, {0, 1e9}); });
  app.add_flag("--each", options.each, "Every file is a program of its own; ends with a table");
  add("--sweep", "NAME=A,B,C", "Run once for each value of a macro, and compare the counters; may be repeated",
      [&](Text text) { add_sweep(options.variants, text); });
  add("--report", "F.html", "Write the source with its findings and counters; with --each or --sweep, name a folder",
      [&](Text text) { options.report = text; });
  app.add_flag("--json", options.json, "Print one JSON document, with the program's output in it");
  app.add_flag("--watch", options.watch, "Run again at each save");

  const auto own_end = std::ranges::find(arguments, std::string_view("--"));
  if (own_end != arguments.end()) options.program_arguments.assign(own_end + 1, arguments.end());
  try {
    app.parse(Words(std::make_reverse_iterator(own_end), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see 'kernelscope check --help'", error.what()));
  }
  if (files.empty()) throw InputError("check needs a file, as in 'kernelscope check my.cu'");
  if (options.each && !options.variants.empty()) throw InputError("--each and --sweep cannot be used together");
  options.files.assign(files.begin(), files.end());
  for (Text define : options.defines) require_define(define);
  return options;
}

}  // namespace kernelscope::check
