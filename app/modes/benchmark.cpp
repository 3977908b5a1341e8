#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "app/core/console.h"
#include "app/core/names.h"
#include "app/modes/benchmark_report.h"
#include "app/modes/earlier_times.h"
#include "app/modes/frame_case.h"
#include "app/modes/headless.h"
#include "app/modes/live_findings.h"
#include "app/modes/modes.h"
#include "app/modes/points_case.h"
#include "app/os/file.h"

namespace kernelscope {
namespace {

Verdict verdict_on(const std::string& name, const Checks& checks) {
  for (const std::string& why : checks.skipped()) say(fmt::format("{}: skipped: {}", name, why));
  if (checks.results().empty()) return Verdict::kNotChecked;
  for (const Check& check : checks.results()) {
    if (!check.passed()) say(fmt::format("{}: {}", name, check.text()));
  }
  return checks.all_passed() ? Verdict::kVerified : Verdict::kWrong;
}

Result measure(const Case& chosen, Device device, const Ceilings& ceilings, const Options& options) {
  const std::unique_ptr<Workload> workload = chosen.build();
  Checks checks(Checks::Coverage::kSample, options.setup.seed);
  workload->verify(options.kernel, checks);
  Result result{.name = chosen.name,
                .verdict = verdict_on(chosen.name, checks),
                .work = workload->work(),
                .figures = workload->figures()};
  if (result.verdict == Verdict::kWrong) return result;  // the speed of a wrong kernel means nothing

  const Device clock = workload->is_timed_by_wall_clock() ? Device::cpu() : device;
  const auto rewind = [&] { workload->rewind(); };
  result.timing = time_runs(clock, [&] { workload->run(options.kernel); }, rewind);
  result.utilization = utilization_of(workload->demand(), result.timing.median_ms, ceilings);
  std::vector<Baseline> baselines = workload->baselines();
  if (options.kernel == Kernel::kTuned && workload->has_simple_kernel()) {
    baselines.push_back({"simple", [&] { workload->run(Kernel::kSimple); }});
  }
  for (const Baseline& baseline : baselines) {
    result.baselines_ms.emplace_back(baseline.name, time_runs(clock, baseline.run, rewind).median_ms);
  }
  return result;
}

/// For a demo with no workload of its own: whole steps, on a canvas that is not shared with GL.
class Steps final : public Workload {
 public:
  Steps(const Runner& runner, Size size, const std::vector<Setting>& settings = {})
      : runner_(runner.info(), std::make_unique<DeviceStorage>(runner.frame().device), runner.setup(),
                Sizes::kToSuitDevice),
        size_(size) {
    for (const Setting& setting : settings) runner_.parameters().set(setting);
  }

  void run(Kernel kernel) override {
    runner_.set_kernel(kernel);
    runner_.step(size_, kFrameSeconds * frames_++);
  }

  void verify(Kernel kernel, Checks& checks) override {
    runner_.canvas().poison_new_layers();
    run(kernel);
    runner_.verify(checks);
  }

  [[nodiscard]] Work work() const override { return runner_.work().amount > 0 ? runner_.work() : Work{1, "frames"}; }
  [[nodiscard]] bool has_simple_kernel() const override { return runner_.info().has_two_kernels; }

 private:
  Runner runner_;
  Size size_;
  int frames_ = 0;
};

std::unique_ptr<Workload> timed_work(Runner& runner, const Frame& frame) {
  runner.require_memory();
  std::unique_ptr<Workload> workload = runner.demo().workload(frame);
  return workload ? std::move(workload) : std::make_unique<Steps>(runner, frame.size);
}

std::vector<Case> matching(std::vector<Case> cases, const std::string& glob) {
  std::vector<std::string> names;
  std::ranges::transform(cases, std::back_inserter(names), &Case::name);
  std::erase_if(cases, [&](const Case& each) { return fnmatch(glob.c_str(), each.name.c_str(), 0) != 0; });
  if (cases.empty()) throw InputError(fmt::format("no case matches '{}'; this device has {}", glob, list_of(names)));
  return cases;
}

std::optional<EarlierTimes> earlier_times_for(const std::vector<Case>& cases, const Options& options, Device device) {
  if (options.expect.empty()) return std::nullopt;
  EarlierTimes earlier = read_earlier_times(options.expect);
  if (std::ranges::none_of(cases, [&](const Case& each) { return earlier.cases.contains(each.name); }))
    throw InputError(about_file(options.expect, "has no time for any of these cases"));
  if (!earlier.device.empty() && earlier.device != device.name()) say("the earlier times are from " + earlier.device);
  return earlier;
}

void compare(Result& result, const EarlierTimes& earlier, double allowed) {
  const auto found = earlier.cases.find(result.name);
  if (found == earlier.cases.end() || result.verdict == Verdict::kWrong) return;
  result.earlier_ms = found->second.median_ms;
  result.is_slower = is_slower(result.timing, found->second, allowed);
}

/// The cases, and the demos that they refer to.
struct CaseList {
  std::vector<std::unique_ptr<Runner>> runners;
  std::vector<Case> cases;
  std::set<std::string> on_cpu;  // CUDA's events would not time these
};

CaseList cases_for(const Options& options, std::span<const DemoInfo> demos, const Headless& headless) {
  const bool is_for_all = options.setup.demo.empty();
  CaseList all;
  if (is_for_all && headless.machine().has_gl) all.cases.push_back(frame_case(headless.machine()));
  if (is_for_all && headless.machine().has_gl && headless.machine().device.is_gpu())
    std::ranges::move(points_cases(headless.machine()), std::back_inserter(all.cases));
  if (is_for_all && !headless.machine().has_gl) say("frame/1080p is skipped: " + headless.why_no_gl());
  for (const DemoInfo& info : demos) {
    Runner& runner = *all.runners.emplace_back(headless.make_runner(info, Sizes::kToSuitDevice));
    const Frame frame = runner.frame_of(options.size_or_default());
    std::vector<Case> demo_cases = runner.demo().cases(frame);
    if (options.case_glob.empty() && (options.customises_demo() || (demo_cases.empty() && !is_for_all))) {
      demo_cases = {{info.name + "/custom", [&runner, frame] { return timed_work(runner, frame); }}};
    }
    for (Case& each : demo_cases) {
      if (!each.build)
        each.build = [&runner, frame, settings = each.settings] {
          return std::make_unique<Steps>(runner, frame.size, settings);
        };
      if (frame.device != headless.machine().device) all.on_cpu.insert(each.name);
    }
    std::ranges::move(demo_cases, std::back_inserter(all.cases));
  }
  if (!options.case_glob.empty()) all.cases = matching(std::move(all.cases), options.case_glob);
  return all;
}

}  // namespace

ExitStatus run_benchmark(const Options& options, std::span<const DemoInfo> demos) {
  const Headless headless(options, GlNeed::kIfThereIsOne);
  const Device device = headless.machine().device;
  const CaseList list = cases_for(options, demos, headless);
  const std::optional<EarlierTimes> earlier = earlier_times_for(list.cases, options, device);
  const Ceilings ceilings = measure_ceilings(device);
  if (!options.json) {
    fmt::print("{}\n", headless.heading());
    print_column_names();
  }

  Runner& first = *list.runners.front();  // the only one, if the user has named a live file
  if (options.is_live && !device.is_gpu()) say("these times are the emulator's, and say nothing about a GPU's");

  std::vector<Result> results;
  LiveFindings findings;
  for (const Case& each : list.cases) {
    flush_output();  // a log shows how far a slow run has come
    try {
      const bool has_finished = findings.run_catching_faults(first, [&] {
        results.push_back(list.on_cpu.contains(each.name) ? measure(each, Device::cpu(), {}, options)
                                                          : measure(each, device, ceilings, options));
      });
      if (!has_finished) results.push_back({.name = each.name, .verdict = Verdict::kWrong});
    } catch (const Unavailable& error) {
      if (list.cases.size() == 1) throw;
      say(fmt::format("{} is skipped: {}", each.name, error.what()));  // a small card can still run the others
      continue;
    }
    if (earlier) compare(results.back(), *earlier, options.tolerances.threshold);
    if (!options.json) print_row(results.back());
  }

  Json json = headless.json();
  json.update({{"kernel", name_of(options.kernel)}, {"ceilings", json_of(ceilings)}, {"results", Json::array()}});
  for (const Result& result : results) json["results"].push_back(json_of(result));
  if (!options.json) print_summary(results, ceilings, earlier.has_value());
  findings.take(first);
  findings.finish(options, std::ranges::count(results, Verdict::kWrong, &Result::verdict) > 0, json);
  if (options.json) fmt::print("{}", text_of(json));
  if (findings.has_fatal_finding() || std::ranges::any_of(results, [](const Result& result) {
        return result.verdict == Verdict::kWrong || result.is_slower;
      }))
    return kFailed;
  return results.size() < list.cases.size() ? kUnavailable : kSuccess;
}

}  // namespace kernelscope
