#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "app/core/console.h"
#include "app/modes/artifacts.h"
#include "app/modes/drawing_check.h"
#include "app/modes/film.h"
#include "app/modes/live_findings.h"
#include "app/modes/modes.h"
#include "app/os/file.h"

namespace kernelscope {
namespace {

void fail_for(const emulator::Finding& finding, Checks& checks) {
  checks.expect_within(fmt::format("{} at line {}", finding.kind_name(), finding.line),
                       static_cast<double>(finding.count), 0, finding.message);
}

class RunnerTrials final : public Trials {
 public:
  /// With no `viewer`, nothing is drawn.
  RunnerTrials(Runner& runner, Checks& checks, LiveFindings& findings, const ImageViewer* viewer, bool lacks_gl)
      : runner_(&runner),
        checks_(&checks),
        findings_(&findings),
        viewer_(viewer),
        lacks_gl_(lacks_gl),
        context_(runner.info().has_two_kernels ? fmt::format("{} ", name_of(runner.frame().kernel)) : "") {
    runner.canvas().poison_new_layers();
    checks.set_context(context_);
  }

  void run(const std::string& name, const std::vector<Setting>& settings, int frames, Size size) override {
    runner_->restore(settings);
    runner_->demo().restart();
    runner_->canvas().forget_layers();
    for (int frame = 0; frame < frames; ++frame) runner_->step(size, kStartTime + (frame * kFrameSeconds));
    verify_last_step(name);
  }

  void verify_last_step(const std::string& name) {
    name_checks(name);
    runner_->verify(*checks_);
    for (const emulator::Finding& finding : findings_->take(*runner_)) fail_for(finding, *checks_);
    if (viewer_ != nullptr && runner_->canvas().layer(LayerKind::kImage).is_shown()) {
      check_drawing(runner_->canvas(), *viewer_, *checks_);
    }
    // With no GL, neither the buffer nor the screen can be read back.
    if (lacks_gl_) ++skipped_;
    checks_->set_context(context_);
  }

  Checks& checks() override { return *checks_; }
  void name_checks(const std::string& name) override { checks_->set_context(context_ + name + ": "); }
  void skip(const std::string& why) override { checks_->skip(why); }
  [[nodiscard]] const Frame& frame() const override { return runner_->frame(); }
  [[nodiscard]] int skipped() const { return skipped_ + static_cast<int>(checks_->skipped().size()); }

 private:
  static constexpr double kStartTime = 0.7;  // at 0, a kernel that ignored the time would pass

  Runner* runner_;
  Checks* checks_;
  LiveFindings* findings_;
  const ImageViewer* viewer_;
  bool lacks_gl_;
  std::string context_;
  int skipped_ = 0;
};

struct DemoVerdict {
  std::vector<Check> checks;
  int skipped = 0;
};

DemoVerdict test_demo(const Headless& headless, const Options& options, const DemoInfo& demo, Kernel kernel,
                      const ImageViewer* viewer, LiveFindings& findings) {
  // The user's own settings may be of any size, so only a sample is checked, as with the window's Verify.
  Checks checks(options.customises_demo() ? Checks::Coverage::kSample : Checks::Coverage::kEveryElement,
                options.setup.seed);
  const auto runner = headless.make_runner(demo, Sizes::kSameEverywhere);
  runner->set_kernel(kernel);
  RunnerTrials trials(*runner, checks, findings, options.customises_demo() ? nullptr : viewer, viewer == nullptr);
  try {
    const bool has_finished = findings.run_catching_faults(*runner, [&] {
      if (options.customises_demo()) {
        run_frames(*runner, options, options.frames.value_or(runner->length().value_or(1)));
        trials.verify_last_step("as given");
      } else {
        runner->demo().autotest(trials);
      }
    });
    if (!has_finished) {
      for (const emulator::Finding& finding : findings.inspection().results.findings) fail_for(finding, checks);
    }
    if (checks.results().empty() && (trials.skipped() == 0 || options.customises_demo())) {
      throw std::runtime_error("there is no reference to check against");
    }
  } catch (const std::exception& error) {
    const bool is_refusal =
        dynamic_cast<const InputError*>(&error) != nullptr || dynamic_cast<const Unavailable*>(&error) != nullptr;
    if (options.customises_demo() && is_refusal) throw;
    checks.expect_within(fmt::format("broke: {}", error.what()), std::numeric_limits<double>::quiet_NaN(), 0);
  }
  for (const std::string& why : checks.skipped()) say(fmt::format("skipped: {} {}", demo.name, why));
  return {checks.results(), trials.skipped()};
}

std::vector<Kernel> kernels_to_test(const Options& options, const DemoInfo& demo) {
  if (options.has_kernel_flag || !demo.has_two_kernels) return {options.kernel};
  return {Kernel::kTuned, Kernel::kSimple};
}

/// The failure, or else the check that came nearest to failing.
const Check& worst_of(const std::vector<Check>& checks) {
  return *std::ranges::max_element(checks, {}, [](const Check& check) {
    if (!check.passed()) return std::numeric_limits<double>::infinity();
    return check.error > 0 ? check.error / check.tolerance : 0;
  });
}

void print_row(const DemoInfo& demo, Kernel kernel, const std::vector<Check>& checks) {
  if (checks.empty()) return;
  const Check& worst = worst_of(checks);
  fmt::print("{:<12} {:<8}{:>6}  {:>11.3g}  {:>9.3g}  {}\n", demo.name, demo.has_two_kernels ? name_of(kernel) : "",
             checks.size(), worst.error, worst.tolerance, worst.passed() ? "pass" : "FAIL");
  for (const Check& check : checks) {
    if (!check.passed()) fmt::print("  {}\n", check.text());
  }
}

Json json_of(const DemoInfo& demo, const Check& check) {
  return {{"demo", demo.name},    {"name", check.name},           {"passed", check.passed()},
          {"error", check.error}, {"tolerance", check.tolerance}, {"detail", check.detail}};
}

}  // namespace

ExitStatus run_autotest(const Options& options, std::span<const DemoInfo> demos) {
  if (!options.artifacts.empty()) require_folder(options.artifacts);
  const Headless headless(options, GlNeed::kIfThereIsOne);
  const auto viewer = headless.machine().has_gl ? std::make_unique<ImageViewer>() : nullptr;
  if (!viewer) say("the checks that read back from OpenGL are skipped: " + headless.why_no_gl());

  Json list = Json::array();
  int skipped = 0;
  LiveFindings findings;
  for (const DemoInfo& demo : demos) {
    for (const Kernel kernel : kernels_to_test(options, demo)) {
      const DemoVerdict outcome = test_demo(headless, options, demo, kernel, viewer.get(), findings);
      if (!options.json && list.empty()) {
        fmt::print("{}\ndemo         kernel  checks  worst error  tolerance  result\n", headless.heading());
      }
      if (!options.json) print_row(demo, kernel, outcome.checks);
      flush_output();
      skipped += outcome.skipped;
      for (const Check& check : outcome.checks) {
        list.push_back(json_of(demo, check));
        if (!options.artifacts.empty()) write_artifacts(options.artifacts, demo.name, check);
      }
    }
  }

  const auto failed = std::ranges::count_if(list, [](const Json& check) { return check.at("passed") == false; });
  Json json = headless.json();
  json.update({{"passed", list.size() - failed}, {"failed", failed}, {"skipped", skipped}, {"checks", list}});
  findings.finish(options, failed > 0, json);
  const std::string summary =
      fmt::format("\n{} passed, {} failed, {} skipped\n", list.size() - failed, failed, skipped);
  fmt::print("{}", options.json ? text_of(json) : summary);
  return failed == 0 ? kSuccess : kFailed;
}

}  // namespace kernelscope
