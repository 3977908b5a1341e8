#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "app/core/console.h"
#include "app/core/names.h"
#include "app/core/units.h"
#include "app/modes/frame_case.h"
#include "app/modes/headless.h"
#include "app/modes/modes.h"
#include "app/modes/timing.h"

namespace kernelscope {
namespace {

enum class Verdict : std::uint8_t { kVerified, kNotChecked, kWrong };

struct Result {
  std::string name;
  Verdict verdict = Verdict::kNotChecked;
  Work work;
  Timing timing;
  std::vector<std::pair<std::string, double>> baselines_ms;
  std::vector<Figure> figures;

  [[nodiscard]] double rate() const { return 1000 * work.amount / timing.median_ms; }
};

Verdict verdict_on(const std::string& name, const Checks& checks) {
  if (checks.results().empty()) return Verdict::kNotChecked;
  for (const Check& check : checks.results()) {
    if (check.passed()) continue;
    say(fmt::format("{}: {}: error {:.3g}, tolerance {:.3g}", name, check.name, check.error, check.tolerance));
  }
  return checks.all_passed() ? Verdict::kVerified : Verdict::kWrong;
}

Result measure(const Case& chosen, Device device, const Options& options) {
  const std::unique_ptr<Workload> workload = chosen.build();
  Checks checks(Checks::Coverage::kSample, options.setup.seed);
  workload->verify(options.kernel, checks);
  Result result{.name = chosen.name,
                .verdict = verdict_on(chosen.name, checks),
                .work = workload->work(),
                .figures = workload->figures()};
  if (result.verdict == Verdict::kWrong) return result;  // a wrong kernel gets no time to be proud of

  const Device clock = workload->is_timed_by_wall_clock() ? Device::cpu() : device;
  result.timing = time_runs(clock, [&] { workload->run(options.kernel); });
  std::vector<Baseline> baselines = workload->baselines();
  if (options.kernel == Kernel::kTuned && workload->has_simple_kernel()) {
    baselines.push_back({"simple", [&] { workload->run(Kernel::kSimple); }});
  }
  for (const Baseline& baseline : baselines) {
    result.baselines_ms.emplace_back(baseline.name, time_runs(clock, baseline.run).median_ms);
  }
  return result;
}

Json json_of(const Result& result) {
  const bool has_time = result.verdict != Verdict::kWrong;
  const auto timed = [&](double figure) { return has_time ? Json(figure) : Json(); };
  Json baselines = Json::object();
  for (const auto& [name, milliseconds] : result.baselines_ms) baselines[name] = milliseconds;
  Json figures = Json::object();
  for (const auto& [key, value] : result.figures) figures[key] = value;
  return {{"case", result.name},
          {"median_ms", timed(result.timing.median_ms)},
          {"lower_quartile_ms", timed(result.timing.lower_quartile_ms)},
          {"upper_quartile_ms", timed(result.timing.upper_quartile_ms)},
          {"runs", result.timing.runs},
          {"rate", timed(result.rate())},
          {"unit", fmt::format("{}/s", result.work.unit)},
          {"verified", result.verdict == Verdict::kNotChecked ? Json("not checked") : Json(has_time)},
          {"baselines_ms", baselines},
          {"figures", figures}};
}

void print_row(const Result& result) {
  if (result.verdict == Verdict::kWrong) {
    fmt::print("{:<27}WRONG RESULT, not timed\n", result.name);
    return;
  }
  std::string baselines;
  for (const auto& [name, milliseconds] : result.baselines_ms) {
    baselines += fmt::format("{}{} {}", baselines.empty() ? "" : ", ", name, format_milliseconds(milliseconds));
  }
  fmt::print("{:<27}{:>10}  {:<24}{:<13}{}\n", result.name, format_milliseconds(result.timing.median_ms),
             format_rate(result.rate(), result.work.unit),
             result.verdict == Verdict::kVerified ? "verified" : "not checked", baselines);
  for (const auto& [key, value] : result.figures)
    fmt::print("  {} {}{}", key, format_number(value), key == result.figures.back().key ? "\n" : ",");
}

/// For a demo with no workload of its own: whole steps, on a canvas that is not shared with GL.
class Steps final : public Workload {
 public:
  Steps(const Runner& runner, Size size)
      : runner_(runner.info(), std::make_unique<DeviceStorage>(runner.frame().device), runner.setup(),
                Sizes::kToSuitDevice),
        size_(size) {}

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
  std::unique_ptr<Workload> own = runner.demo().workload(frame);
  return own ? std::move(own) : std::make_unique<Steps>(runner, frame.size);
}

std::vector<Case> matching(std::vector<Case> cases, const std::string& glob) {
  std::vector<std::string> names;
  std::ranges::transform(cases, std::back_inserter(names), &Case::name);
  std::erase_if(cases, [&](const Case& each) { return fnmatch(glob.c_str(), each.name.c_str(), 0) != 0; });
  if (cases.empty()) throw InputError(fmt::format("no case matches '{}'; this device has {}", glob, list_of(names)));
  return cases;
}

}  // namespace

ExitStatus run_benchmark(const Options& options, std::span<const DemoInfo> demos) {
  const bool is_for_all = options.setup.demo.empty();
  const Headless headless(options, GlNeed::kIfThereIsOne);
  std::vector<Case> cases;
  if (is_for_all && headless.machine().has_gl) cases.push_back(frame_case(headless.machine()));
  if (is_for_all && !headless.machine().has_gl) say("frame/1080p is skipped: " + headless.why_no_gl());

  std::set<std::string> on_cpu;                  // CUDA's events would not time these
  std::vector<std::unique_ptr<Runner>> runners;  // the cases refer to their demos
  for (const DemoInfo& info : demos) {
    Runner& runner = *runners.emplace_back(headless.make_runner(info, Sizes::kToSuitDevice));
    const Frame frame = runner.frame_of(options.size_or_default());
    std::vector<Case> own = runner.demo().cases(frame);
    if (options.case_glob.empty() && (options.customises_demo() || (own.empty() && !is_for_all))) {
      own = {{info.name + "/custom", [&runner, frame] { return timed_work(runner, frame); }}};
    }
    for (const Case& each : own) {
      if (!frame.device.is_gpu()) on_cpu.insert(each.name);
    }
    std::ranges::move(own, std::back_inserter(cases));
  }
  if (!options.case_glob.empty()) cases = matching(std::move(cases), options.case_glob);

  if (!options.json) {
    fmt::print("{}\n{:<27}{:>10}  {:<24}{:<13}baselines\n", headless.heading(), "case", "median", "rate", "result");
  }
  Json json = headless.json();
  json.update({{"kernel", name_of(options.kernel)}, {"results", Json::array()}});
  ExitStatus status = kFine;
  for (const Case& each : cases) {
    const Result result =
        measure(each, on_cpu.contains(each.name) ? Device::cpu() : headless.machine().device, options);
    if (result.verdict == Verdict::kWrong) status = kFailed;
    json["results"].push_back(json_of(result));
    if (!options.json) print_row(result);
    std::fflush(stdout);  // a log shows how far a slow run has come
  }
  if (options.json) fmt::print("{}", text_of(json));
  return status;
}

}  // namespace kernelscope
