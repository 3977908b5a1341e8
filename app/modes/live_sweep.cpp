// --sweep for a live file.
#include <fmt/core.h>

#include <iostream>

#include "app/demos/demo_table.h"
#include "app/live/compiler.h"
#include "app/modes/live_findings.h"
#include "app/modes/modes.h"
#include "app/modes/timing.h"
#include "app/os/source_watch.h"
#include "app/os/text.h"
#include "app/report/json.h"
#include "app/report/report_files.h"
#include "app/report/sources.h"
#include "app/report/text.h"

namespace kernelscope {
namespace {

/// Searches the text instead of compiling it, because the file may not compile until another swept name is defined.
bool declares_parameter(std::string_view text, std::string_view name) {
  for (const std::string_view macro : {"KS_PARAMETER", "KS_SWITCH", "KS_COLOR"}) {
    for (std::size_t at = 0; (at = text.find(macro, at)) != std::string_view::npos; at += macro.size()) {
      const std::size_t line_start = text.rfind('\n', at) + 1;
      if (text.substr(line_start, at - line_start).find("//") != std::string_view::npos) continue;
      std::string_view arguments = text.substr(at);
      take_until(arguments, macro == "KS_PARAMETER" ? "," : "(");  // which has a type before its name
      if (trimmed(take_until(arguments, ",")) == name) return true;
    }
  }
  return false;
}

Setup setup_for(const DemoInfo& demo, Setup setup, const Variant& variant) {
  constexpr std::string_view kExample = "example";
  for (const Setting& setting : variant) {
    if (setting.first == kExample) setup.settings.push_back(setting);
  }
  Inspection sources{.files = {{"", DemoInstance(demo, setup).source().source_text()}}};
  for (const std::filesystem::path& file : setup.files) {
    for (const Inclusion& header : inclusions_of(std::filesystem::absolute(file))) add_source(sources, header.file);
  }
  for (const Setting& setting : variant) {
    const auto declares = [&](const SourceFile& file) { return declares_parameter(file.text, setting.first); };
    if (std::ranges::any_of(sources.files, declares)) {
      setup.settings.emplace_back(source_parameter_name(setting.first), setting.second);
    } else if (setting.first != kExample) {
      set_define(setup.kernel.defines, setting.first, setting.second);
    }
  }
  return setup;
}

/// As --benchmark does, checks the first frame and compares it with any reference. Only a GPU then times it.
void try_runner(Runner& runner, const Options& options, Outcome& outcome) {
  LiveFindings findings;
  Checks checks(Checks::Coverage::kSample, options.setup.seed);
  std::unique_ptr<Workload> workload;
  findings.run_catching_faults(runner, [&] {
    runner.require_memory();
    workload = runner.demo().workload(runner.frame_of(options.size_or_default()));
    workload->verify(options.kernel, checks);
  });
  findings.take(runner);
  outcome.inspection = findings.inspection();
  std::cerr << findings_text(outcome.inspection, coloring_of_stderr());
  if (!checks.results().empty() && !checks.all_passed()) {
    outcome.result = Outcome::Result::kFailed;
    outcome.message = "the result differs from the reference";
  }
  if (!outcome.inspection.results.findings.empty()) outcome.result = Outcome::Result::kFindings;
  const Device device = runner.frame().device;
  if (!device.is_gpu() || outcome.result != Outcome::Result::kPassed) return;
  outcome.gpu_ms = time_runs(device, [&] { workload->run(options.kernel); }, [&] { workload->rewind(); }).median_ms;
}

/// `options` are the ones that `headless` refers to.
Outcome try_variant(const Headless& headless, Options& options, const Setup& common, const Variant& variant) {
  const DemoInfo& demo = find_demo(common.demo);
  Outcome outcome;
  const auto end_as = [&](Outcome::Result result, const std::exception& error) {
    outcome.result = result;
    outcome.message = error.what();
  };
  try {
    options.setup = setup_for(demo, common, variant);
    try_runner(*headless.make_runner(demo, Sizes::kSameEverywhere), options, outcome);
  } catch (const live::CompileError& error) {
    end_as(Outcome::Result::kCompileError, error);
    outcome.inspection.compiler_log = error.log;
    for (const std::filesystem::path& file : common.files)
      add_source(outcome.inspection, std::filesystem::absolute(file));
  } catch (const InputError& error) {
    end_as(Outcome::Result::kRefused, error);
  } catch (const Unavailable& error) {
    end_as(Outcome::Result::kUnsupported, error);
  } catch (const DeviceLost& error) {
    end_as(Outcome::Result::kCrashed, error);
  }
  return outcome;
}

}  // namespace

ExitStatus run_sweep(Options options) {
  const Setup common = options.setup;
  const DemoInstance opened(find_demo(common.demo), common);  // so that a missing file is one error, and not many
  std::vector<std::string> labels;
  std::ranges::transform(options.variants, std::back_inserter(labels), label_of);
  const std::vector<std::filesystem::path> reports = report_files_in(options.report, labels);
  const Headless headless(options, GlNeed::kNone);

  std::vector<Outcome> outcomes;
  Json runs = Json::array();
  bool has_lost_gpu = false;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Outcome& outcome = outcomes.emplace_back(
        has_lost_gpu ? Outcome{Outcome::Result::kStopped, "not run, since an earlier value has crashed the GPU"}
                     : try_variant(headless, options, common, options.variants[i]));
    has_lost_gpu |= outcome.result == Outcome::Result::kCrashed && headless.machine().device.is_gpu();
    outcome.announce(labels[i]);
    write_report(reports[i], outcome.inspection, labels[i], outcome.message);
    add_outcome(runs.emplace_back(Json::object()), outcome);
  }
  if (!options.json && headless.machine().device.is_gpu()) fmt::print("{}\n\n", headless.machine().device.name());
  Json document{{"demo", common.demo}};
  document.update(headless.json());
  document.update(json_of_sweep(options.variants, outcomes, runs));
  fmt::print("{}", options.json ? text_of(document) : sweep_text(options.variants, outcomes));
  return common_status(outcomes);
}

}  // namespace kernelscope
