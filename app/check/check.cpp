#include "app/check/check.h"

#include <fmt/core.h>

#include <iostream>

#include "app/check/many_programs.h"
#include "app/core/console.h"
#include "app/core/rerun.h"
#include "app/os/inputs.h"
#include "app/report/figures.h"
#include "app/report/report_files.h"
#include "app/report/syntax.h"
#include "app/report/text.h"

namespace kernelscope::check {
namespace {

ExitStatus check_one(const Options& options) {
  require_report_file(options.report);
  const ProgramRun run = compile_and_run(options, Environment(options));
  const Inspection& inspection = run.outcome.inspection;
  const Coloring coloring = coloring_of_stderr();
  const std::string text = findings_text(inspection, coloring) + kernels_text(inspection, coloring);
  // The program may not have ended its last line.
  if (!text.empty()) std::cerr << (options.json ? "" : "\n") << text;
  if (!run.outcome.message.empty()) say(legible(run.outcome.message));
  if (!inspection.results.findings.empty()) {
    say(count_of(inspection.results.findings.size(), "finding"));
  } else if (run.outcome.result == Outcome::Result::kPassed && !text.empty()) {
    say("no findings");
  }
  if (options.json) fmt::print("{}", text_of(run.json()));
  if (run.outcome.result != Outcome::Result::kRefused)
    write_report(options.report, inspection, options.files.front().filename().string(), run.outcome.message);
  return run.outcome.exit_status();
}

}  // namespace

ExitStatus run(std::span<const char* const> arguments) {
  const std::optional<Options> options = parse_options(arguments);
  if (!options) return kSuccess;
  if (options->watch) {
    Words again{"check"};
    again.insert(again.end(), arguments.begin(), arguments.end());
    rerun_at_each_save(again, options->files);
  }
  protect_inputs();
  for (const std::filesystem::path& file : options->files) note_input(file);
  if (options->each) return check_each(*options);
  return options->variants.empty() ? check_one(*options) : check_sweep(*options);
}

}  // namespace kernelscope::check
