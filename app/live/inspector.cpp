#include "app/live/inspector.h"

#include <fmt/core.h>

#include "app/core/emulation.h"
#include "app/live/stage.h"
#include "app/os/source_watch.h"
#include "app/report/sources.h"

namespace kernelscope::live {
namespace {

using Seconds = std::chrono::duration<double>;

/// How many instructions of each launch are checked in a sample. That takes about half a second on one core.
constexpr Word kSampledInstructions = 10'000'000;
// The later launches need all the results of the earlier ones, so a frame that suits a GPU may be cut short.
constexpr Seconds kSampleInWindow{10};
constexpr Seconds kSampleHeadless{3};
constexpr Seconds kWaitForVerify{0.5};
constexpr Seconds kNoLimit{1e9};
constexpr int kCheckedFrames = 2;

}  // namespace

void Inspector::show(const Source& source, std::string compiler_log, std::shared_ptr<const Binary> binary) {
  checker_.reset();
  source_ = source;
  binary_ = std::move(binary);
  unoptimized_ = {};
  parameters_.reset();
  frames_ = 0;
  checker_results_ = {};
  const std::scoped_lock lock(mutex_);
  frame_results_ = {};
  auto next = std::make_shared<Inspection>(Inspection{.files = {{source.path, source.text}},
                                                      .compiler_log = std::move(compiler_log),
                                                      .architecture = binary_ ? binary_->architecture : 0});
  for (const Inclusion& header : source.is_example() ? std::vector<Inclusion>() : inclusions_of(source.path))
    add_source(*next, header.file);
  inspection_ = std::move(next);
}

Checking Inspector::checking(Coverage coverage) {
  // The examples have nothing for the optimizer to hide.
  if (!unoptimized_.valid() && !source_.is_example())
    unoptimized_ = std::async(std::launch::async, unoptimized_ptx, binary_->architecture, source_, options_);
  return {.instructions = coverage == Coverage::kSample ? kSampledInstructions : Checking::kAllBlocks,
          .unoptimized = unoptimized_};
}

void Inspector::start_checker(const Frame& frame, Coverage coverage) {
  if (!parameters_) return;
  Checker::Job job{binary_, {}, *parameters_, {}, inputs_};
  job.checking = checking(coverage);
  job.describe_input = [this, is_small = runs_in_background(frame)](PlanInputs& inputs) {
    if (!input_) input_ = std::make_unique<Input>(Device::cpu(), options_.input);
    input_->describe_in(inputs, is_small);
  };
  job.frames = frame.is_interactive() ? kCheckedFrames : std::min(frames_, kCheckedFrames);
  job.checking.is_serial = frame.is_interactive() && coverage == Coverage::kSample;  // the other cores are the window's
  job.checking.has_timeout = false;
  const Seconds timeout(emulator_options().timeout_seconds);
  job.time_limit = timeout.count() > 0 ? timeout : kNoLimit;
  if (coverage == Coverage::kSample) job.time_limit = frame.is_interactive() ? kSampleInWindow : kSampleHeadless;
  checker_.reset();
  checker_ = std::make_unique<Checker>(std::move(job));
  is_stale_ = false;
  publish(true);
}

void Inspector::wait_for_checker(Seconds longest) {
  static_cast<void>(checker_->finishes_within(longest));
  update();
}

void Inspector::before_frame(const Frame& frame, const PlanInputs& inputs, const SourceParameters& parameters,
                             Program& program) {
  if (!binary_) return;  // the frames are those of an earlier save
  const bool checks_frames = emulator_options().checks && !frame.is_interactive() && !device_.is_gpu();
  if (frames_++ == 0) {
    Checking frame_checking = checks_frames ? checking(Coverage::kAll) : Checking();
    frame_checking.report = [this](const emulator::Results& results) {
      const std::scoped_lock lock(mutex_);
      frame_results_.add(results);
      has_new_results_ = true;
    };
    program.set_checking(frame_checking);
  }
  if (checks_frames || !emulator_options().checks) return;
  is_stale_ = is_stale_ || !parameters_ || !parameters_->has_values_of(parameters);
  if (is_stale_) parameters_ = parameters;
  if (is_stale_ || frame.is_interactive()) inputs_ = inputs;
  if (frame.is_interactive()) {
    // The checker waits until the second frame, so that it does not delay the first picture.
    if (is_stale_ && frames_ > 1) start_checker(frame, Coverage::kSample);
    return;
  }
  if (!is_stale_ && (frames_ > kCheckedFrames || checker_results_.checked_share() < 1)) return;
  start_checker(frame, Coverage::kSample);
  wait_for_checker(kNoLimit);
  const auto fault = std::ranges::find_if(checker_results_.findings, &emulator::Finding::stops_kernel);
  if (fault != checker_results_.findings.end()) throw CaughtFault(fault->text());
}

void Inspector::verify(const Frame& frame, Checks& checks) {
  if (!binary_ || !parameters_) return;
  if (checker_ || is_stale_ || checker_results_.checked_share() < 1) {
    start_checker(frame, Coverage::kAll);
    wait_for_checker(frame.is_interactive() ? kWaitForVerify : kNoLimit);
  }
  const emulator::Results& results = inspection_->results;
  if (frame.is_interactive()) {
    for (const emulator::Finding& finding : results.findings)
      checks.expect_within(fmt::format("{} at line {}", finding.kind_name(), finding.line), 1, 0, finding.message);
  }
  if (checker_) {
    checks.skip("the search for races goes on in all blocks; the source view will show what it finds");
  } else if (results.findings.empty() && results.checked_share() < 1) {
    checks.skip(fmt::format("the emulator could look for races in only {:.0f}% of the blocks",
                            std::floor(100 * results.checked_share())));
  }
}

void Inspector::update() {
  const bool has_ended = checker_ && checker_->finishes_within({});
  std::optional<emulator::Results> new_results = checker_ ? checker_->new_results() : std::nullopt;
  if (new_results) checker_results_ = std::move(*new_results);
  if (has_ended) checker_.reset();
  std::unique_lock lock(mutex_);
  const bool has_changed = std::exchange(has_new_results_, false) || new_results || has_ended;
  lock.unlock();
  if (has_changed) publish(checker_ != nullptr);
}

void Inspector::publish(bool is_checking) {
  auto next = std::make_shared<Inspection>(*inspection_);
  next->is_checking = is_checking;
  {
    const std::scoped_lock lock(mutex_);
    next->results = frame_results_;
  }
  for (const emulator::Finding& finding : checker_results_.findings) {
    const auto is_known = [&](const emulator::Finding& known) { return finding.is_repeat_of(known); };
    if (std::ranges::none_of(next->results.findings, is_known)) next->results.add(finding);
  }
  for (const emulator::KernelProfile& kernel : checker_results_.kernels) next->results.add(kernel);
  add_named_sources(*next);
  inspection_ = std::move(next);
}

}  // namespace kernelscope::live
