#include "app/modes/live_findings.h"

#include <unistd.h>

#include <iostream>

#include "app/core/console.h"
#include "app/live/compiler.h"
#include "app/report/figures.h"
#include "app/report/json.h"
#include "app/report/report_files.h"
#include "app/report/sources.h"
#include "app/report/text.h"

namespace kernelscope {
namespace {

void write_live_report(const Options& options, const Inspection& inspection, std::string_view failure = "") {
  write_report(options.report, inspection,
               inspection.files.empty() ? "live" : inspection.files.front().path.filename().string(), failure);
}

}  // namespace

std::vector<emulator::Finding> LiveFindings::take(Runner& runner) {
  const std::shared_ptr<const Inspection> latest = runner.source().inspection();
  if (!latest || latest == taken_) return {};
  taken_ = latest;
  for (const SourceFile& file : latest->files) {
    if (find_source(inspection_, file.path) == nullptr) inspection_.files.push_back(file);
  }
  inspection_.compiler_log += latest->compiler_log;
  inspection_.architecture = latest->architecture;
  inspection_.results.add(latest->results);
  add_named_sources(inspection_);
  return latest->results.findings;
}

bool LiveFindings::run_catching_faults(Runner& runner, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::runtime_error& error) {
    const std::vector<emulator::Finding> findings = take(runner);
    const std::string_view message = error.what();
    const auto cause = std::ranges::find_if(findings, [&](const emulator::Finding& finding) {
      return finding.stops_kernel() && message.find(finding.message) != std::string_view::npos;
    });
    if (cause == findings.end()) {
      std::cerr << findings_text(inspection_, coloring_of_stderr());
      throw;
    }
    // After the finding comes the last line that the kernel has printed.
    if (const std::string told = cause->text() + "\n"; message.starts_with(told))
      std::cerr << printed_text(message.substr(told.size()), 1);
    return false;
  }
}

bool LiveFindings::has_fatal_finding() const {
  using enum emulator::Finding::Kind;
  return std::ranges::any_of(inspection_.results.findings, [](const emulator::Finding& finding) {
    return finding.kind != kRace && finding.kind != kUninitialized;
  });
}

void LiveFindings::finish(const Options& options, bool has_failed, Json& document) const {
  flush_output();  // so that in a log they come after the results
  const Coloring coloring = coloring_of_stderr();
  std::cerr << findings_text(inspection_, coloring);
  // The kernels' counters are printed only for a person, because a script expects only errors on stderr.
  const bool has_reader = options.mode == Mode::kCapture && !options.json && isatty(STDERR_FILENO) != 0;
  if (has_reader || !options.report.empty()) std::cerr << kernels_text(inspection_, coloring);
  if (!inspection_.results.findings.empty()) say(count_of(inspection_.results.findings.size(), "finding"));
  const bool is_unexplained = has_failed && inspection_.results.findings.empty();
  write_live_report(options, inspection_, is_unexplained ? "the result has not passed its check" : "");
  if (options.is_live) add_results(document, inspection_.results);
}

void report_compile_error(const Options& options, const std::exception& error) {
  const auto* failure = dynamic_cast<const live::CompileError*>(&error);
  if (failure == nullptr) return;
  Inspection inspection{.files = {}, .compiler_log = failure->log};
  for (const std::filesystem::path& file : options.setup.files) add_source(inspection, std::filesystem::absolute(file));
  write_live_report(options, inspection);
}

}  // namespace kernelscope
