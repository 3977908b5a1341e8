#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/core/console.h"
#include "app/core/names.h"
#include "app/core/preset.h"
#include "app/core/units.h"
#include "app/demos/demo_table.h"
#include "app/io/data_file.h"
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "app/modes/file_costs.h"
#include "app/modes/film.h"
#include "app/modes/live_findings.h"
#include "app/modes/modes.h"
#include "app/os/file.h"
#include "app/os/inputs.h"

namespace kernelscope {
namespace {

void require_format(std::string_view flag, const std::filesystem::path& path, const std::vector<std::string>& formats) {
  if (path.empty() || std::ranges::count(formats, extension_of(path)) != 0) return;
  if (formats.empty()) throw InputError(fmt::format("this demo has no data for --{}", flag));
  throw InputError(fmt::format("--{} must end in {} here, and '{}' does not", flag, list_of(formats), path.string()));
}

void check_paths(const Options& options, const DemoInfo& demo) {
  require_format("output", options.output, demo.formats);
  require_format("expect", options.expect, demo.formats);
  require_format("screenshot", options.screenshot, {".png", ".jpg", ".bmp", ".ppm", ".webp", ".tif"});
  require_format("save-preset", options.save_preset, {".json"});
  std::set<std::filesystem::path> outputs;
  for (const std::filesystem::path& path : {options.output, options.screenshot, options.save_preset, options.report}) {
    if (path.empty()) continue;
    require_writable(path);
    if (!outputs.insert(resolved(path)).second)
      throw InputError(fmt::format("'{}' would be overwritten by another output of this run", path.string()));
  }
}

Json json_of(const Readouts& readouts) {
  Json json = Json::object();
  for (const Readout& readout : readouts) {
    if (readout.key.empty()) continue;
    std::visit([&](const auto& value) { json[readout.key] = value; }, readout.value);
  }
  return json;
}

/// Prints the verdict, or adds it to `json`.
bool meets_expectation(const Data& actual, const Data& expected, const Options& options, Json& json) {
  const Tolerances& tolerances = options.tolerances;
  const Difference found =
      measure_difference(as_stored(actual, extension_of(options.expect)), expected, tolerances.epsilon);
  const double share =
      static_cast<double>(found.beyond_epsilon) / static_cast<double>(std::max<std::size_t>(found.values, 1));
  const bool passed =
      tolerances.l2 ? found.relative_l2 <= *tolerances.l2 : !std::isnan(found.largest) && share <= tolerances.threshold;
  json["expect"] = {{"passed", passed},
                    {"values", found.values},
                    {"beyond_epsilon", found.beyond_epsilon},
                    {"largest_error", found.largest},
                    {"relative_l2", found.relative_l2}};
  if (found.psnr) json["expect"]["psnr_db"] = *found.psnr;
  if (!options.json) {
    fmt::print("{}: {} of {} values differ by more than {}; largest error {:.6g}, relative L2 error {:.6g}{}\n",
               passed ? "PASS" : "FAIL", found.beyond_epsilon, found.values, tolerances.epsilon, found.largest,
               found.relative_l2, found.psnr ? fmt::format(", PSNR {:.2f} dB", *found.psnr) : "");
  }
  return passed;
}

/// Returns false, and says why, if the data that it wrote marks a failure.
bool store(const std::filesystem::path& path, const Data& data) {
  write_data(path, data);
  const auto* table = std::get_if<Table>(&data);
  if (table == nullptr || table->failure.empty()) return true;
  say(table->failure);
  return false;
}

GlNeed gl_need(const Options& options) {
  if (!options.screenshot.empty() || !options.record.empty()) return GlNeed::kRequired;
  return options.json && options.machine.processor != MachineRequest::Processor::kCpuIsQuicker ? GlNeed::kIfThereIsOne
                                                                                               : GlNeed::kNone;
}

void run_and_draw(Runner& runner, const Machine& machine, const Options& options, bool wants_data) {
  const int frames = options.frames.value_or(
      !wants_data && !options.screenshot.empty() ? best_frames(runner, options.panels) : runner.length().value_or(1));
  if (!options.record.empty()) {
    if (frames == 1 && !options.frames) say("recording one frame; --frames=300 would make five seconds");
    const Picture last = record(runner, options, frames);
    if (!options.screenshot.empty()) write_picture(options.screenshot, last);
  } else if (!options.screenshot.empty()) {
    write_picture(options.screenshot, options.panels ? take_screenshot_with_panels(runner, machine, options, frames)
                                                     : take_screenshot(runner, options, frames));
  } else if (wants_data || options.json || !options.report.empty()) {
    run_frames(runner, options, frames);
  }
}

}  // namespace

ExitStatus run_capture(Options options) {
  const DemoInfo& demo = find_demo(options.setup.demo);
  check_paths(options, demo);
  const std::optional<Data> expected =
      options.expect.empty() ? std::nullopt : std::optional(read_expected(options.expect));
  const bool wants_data = expected || !options.output.empty();
  // A screenshot beside stored data must not change that data.
  const bool only_draws = gl_need(options) == GlNeed::kRequired && !wants_data;
  if (options.panels && !options.record.empty()) throw InputError("--panels and --record cannot be used together");

  if (gl_need(options) != GlNeed::kRequired) {
    if (const auto cost = cost_of_files(options, options.setup.files)) avoid_slow_start(*cost, options.machine);
  }

  const Headless headless(options, gl_need(options));
  const auto runner = headless.make_runner(demo, only_draws ? Sizes::kToSuitDevice : Sizes::kSameEverywhere);
  check_paths(options, demo);  // again, now that the inputs are known
  Json json{{"demo", demo.name}};
  json.update(headless.json());
  if (options.json) json["readouts"] = Json::object();
  bool passed = false;
  LiveFindings findings;
  findings.run_catching_faults(*runner, [&] {
    run_and_draw(*runner, headless.machine(), options, wants_data);
    if (const std::optional<int> length = runner->length(); wants_data && length && runner->work().is_partial)
      say(fmt::format("this is the state part of the way; the whole job takes --frames={}", *length));
    const auto results_for = [&](const std::filesystem::path& path) {
      return runner->demo().results(runner->canvas(), extension_of(path));
    };
    const bool is_output_valid = options.output.empty() || store(options.output, results_for(options.output));
    if (!options.save_preset.empty()) save_preset(options.save_preset, *runner);
    if (options.json) json["readouts"] = json_of(runner->report(runner->rate()));
    passed = (!expected || meets_expectation(results_for(options.expect), *expected, options, json)) && is_output_valid;
  });
  findings.take(*runner);
  findings.finish(options, !passed, json);
  if (options.json) fmt::print("{}", text_of(json));
  return passed && !findings.has_fatal_finding() ? kSuccess : kFailed;
}

}  // namespace kernelscope
