#include "app/check/many_programs.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <iostream>
#include <map>
#include <thread>

#include "app/core/console.h"
#include "app/core/units.h"
#include "app/report/figures.h"
#include "app/report/json.h"
#include "app/report/report_files.h"
#include "app/report/table.h"
#include "app/report/text.h"
#include "emulator/machine/workers.h"

namespace kernelscope::check {
namespace {

constexpr int kMaxParallelPrograms = 16;  // a compiler may take a gigabyte
constexpr std::size_t kMaxLinesPerProgram = 12;

struct Programs {
  std::vector<Options> options;
  std::vector<std::string> labels;
  std::vector<Outcome> outcomes;
  Json documents = Json::array();  // only with --json
};

void print_run(const std::string& label, const ProgramRun& run, const Options& options) {
  const Inspection& inspection = run.outcome.inspection;
  if (options.each && !options.json) {
    fmt::print("== {}{}", printed_text(label, 1), printed_text(run.output.out, kMaxLinesPerProgram));
    flush_output();
    std::cerr << printed_text(run.output.err, kMaxLinesPerProgram);
  }
  if (options.each && run.outcome.result == Outcome::Result::kPassed) return;
  if (run.outcome.result == Outcome::Result::kCompileError)
    std::cerr << printed_text(inspection.compiler_log, kMaxLinesPerProgram);
  std::cerr << findings_text(inspection, coloring_of_stderr());
  run.outcome.announce(label);
}

/// Several are compiled and run at once, but they are printed in their order.
void run_all(Programs& programs, const Options& options) {
  const Environment environment(options);
  const std::vector<std::filesystem::path> reports = report_files_in(options.report, programs.labels);
  std::vector<std::packaged_task<ProgramRun()>> tasks;
  std::vector<std::future<ProgramRun>> runs;
  runs.reserve(programs.options.size());
  for (const Options& own : programs.options)
    runs.push_back(tasks.emplace_back([&] { return compile_and_run(own, environment); }).get_future());

  std::atomic<std::size_t> next = 0;
  // Even with one core there are two, so that an endless program does not keep all the others waiting.
  std::vector<std::jthread> workers(std::clamp(emulator::host_cores(), 2, kMaxParallelPrograms));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&](const std::stop_token& stop) {
      for (std::size_t i = next++; i < tasks.size() && !stop.stop_requested(); i = next++)
        std::exchange(tasks[i], {})();
    });
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    ProgramRun run = runs[i].get();
    print_run(programs.labels[i], run, options);
    write_report(reports[i], run.outcome.inspection, programs.labels[i], run.outcome.message);
    if (options.json) programs.documents.push_back(run.json());
    programs.outcomes.push_back(std::move(run.outcome));
  }
}

std::string table_of(const Programs& programs) {
  TextTable table{{"file", "result", "findings", "hints", "cost", ""}};
  std::map<Outcome::Result, std::pair<const char*, int>> tally;
  for (std::size_t i = 0; const Outcome& outcome : programs.outcomes) {
    const emulator::Results& results = outcome.inspection.results;
    std::size_t hints = 0;
    for (const emulator::KernelProfile& kernel : results.kernels) hints += kernel.hints().size();
    const double cost = cost_of(results);
    const auto unless_zero = [](auto count) { return count > 0 ? format_whole(std::llround(count)) : ""; };
    // A program that launches nothing has no findings either, and a teacher would not want to miss that.
    const bool is_idle = outcome.result == Outcome::Result::kPassed && results.kernels.empty();
    table.rows.push_back({programs.labels[i++], outcome.result_name(), unless_zero(results.findings.size()),
                          unless_zero(hints), unless_zero(cost), is_idle ? "launched no kernel" : outcome.summary()});
    ++tally.try_emplace(outcome.result, outcome.result_name(), 0).first->second.second;
  }
  Cells counts;
  for (const auto& [result, count] : tally) counts.push_back(fmt::format("{} {}", count.first, count.second));
  return fmt::format("\n{}\n{}: {}\n", table.text(), count_of(programs.outcomes.size(), "program"),
                     fmt::join(counts, ", "));
}

}  // namespace

ExitStatus check_each(const Options& options) {
  Programs programs;
  Options own = options;
  for (const std::filesystem::path& file : options.files) {
    own.files = {file};
    programs.options.push_back(own);
    programs.labels.push_back(file);
  }
  run_all(programs, options);
  Json list = Json::array();
  for (std::size_t i = 0; const Json& document : programs.documents)
    list.emplace_back(Json{{"file", programs.labels[i++]}}).update(document);
  fmt::print("{}", options.json ? text_of({{"programs", list}}) : table_of(programs));
  return common_status(programs.outcomes);
}

ExitStatus check_sweep(const Options& options) {
  Programs programs;
  for (const Variant& variant : options.variants) {
    Options& own = programs.options.emplace_back(options);
    own.variants = {variant};
    for (const auto& [name, value] : variant) set_define(own.defines, name, value);
    programs.labels.push_back(label_of(variant));
  }
  run_all(programs, options);
  fmt::print("{}", options.json ? text_of(json_of_sweep(options.variants, programs.outcomes, programs.documents))
                                : sweep_text(options.variants, programs.outcomes));
  return common_status(programs.outcomes);
}

}  // namespace kernelscope::check
