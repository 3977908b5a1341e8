#include "app/live/stage.h"

#include <fmt/core.h>

#include "app/core/console.h"
#include "app/core/emulation.h"
#include "app/core/pacer.h"
#include "app/live/output.h"
#include "app/os/text.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::live {
namespace {

constexpr std::size_t kMaxCheckedValues = 1 << 21;  // every pixel of 1080p
constexpr std::size_t kMaxCheckedInWindow = 1 << 16;
constexpr int kMaxCoarseness = 16;
constexpr const char* kGuardedTimes =
    "These times include the guard's checks: the kernels use malloc(), or there is no memory to copy their arrays into";

using Milliseconds = BackgroundWork::Milliseconds;
// The easy form's resolution is chosen so that a frame takes this long.
constexpr Milliseconds kGpuFrame{Pacer::kStepMs};
constexpr Milliseconds kEmulatedFrame{34};
constexpr Milliseconds kMaxFrameWait{60};  // after this the window draws without the frame
constexpr Milliseconds kSlowFrame{500};
constexpr Milliseconds kQuickFrame{4};
constexpr int kMaxUntimedFrames = 15;

/// The last line that a kernel has printed is often the best clue to its fault.
std::string with_last_line(const std::string& message, const std::string& printed) {
  return printed.empty() ? message : fmt::format("{}\n{}", message, split_lines(printed).back());
}

}  // namespace

Stage::Stage(std::unique_ptr<Program> program, std::string file_name, KernelTimes times)
    : program_(std::move(program)), file_name_(std::move(file_name)), times_(std::move(times)) {
  times_.start_after_edit();
}

KernelTimes Stage::take_times() {
  background_.reset();
  return std::move(times_);
}

void Stage::cancel_if_slow(bool has_new_settings) {
  if (!is_busy() || background_->age() < kSlowFrame) return;
  if (!has_new_settings && (!outline_.is_easy_form || coarseness_ == kMaxCoarseness)) return;
  background_.reset();
  work_per_second_ = 0;
  if (program_->has_state()) restart();  // the cancelled frame has left the state half updated
}

void Stage::restart() {
  background_.reset();
  program_->restart();
  replay_ = {};
  frames_until_timed_ = 0;
  printout_ = {};
  last_time_.reset();
}

/// Chooses the highest resolution that a window can keep up with. Raising the resolution requires some time to spare,
/// because otherwise the picture would flicker between two resolutions.
void Stage::choose_coarseness(const Frame& frame) {
  if (!frame.is_interactive()) return;
  constexpr double kSpare = 1.4;
  const double budget = work_per_second_ * (runs_in_background(frame) ? kEmulatedFrame : kGpuFrame).count() / 1000;
  const auto pixels = [&](int coarseness) { return static_cast<double>(frame.size.area()) / coarseness / coarseness; };
  while (coarseness_ < kMaxCoarseness && pixels(coarseness_) > budget) ++coarseness_;
  while (coarseness_ > 1 && kSpare * pixels(coarseness_ - 1) <= budget) --coarseness_;
}

void Stage::record_rate(Milliseconds taken) { work_per_second_ = 1000 * work_of(outline_).amount / taken.count(); }

PlanInputs Stage::with_frame(PlanInputs inputs, const Frame& frame) const {
  inputs.width = frame.size.width;
  inputs.height = frame.size.height;
  inputs.coarseness = coarseness_;
  inputs.seed = static_cast<unsigned>(frame.seed);
  inputs.time = static_cast<float>(frame.time);
  inputs.dt = static_cast<float>(last_time_ ? frame.time - *last_time_ : kFrameSeconds);
  inputs.pointer_x = frame.cursor.x;
  inputs.pointer_y = frame.cursor.y;
  inputs.pressed = frame.cursor.is_pressed;
  inputs.prints = kPrintsPerFrame;
  return inputs;
}

void Stage::plan(const Frame& frame, PlanInputs inputs) {
  is_planned_ = false;
  // While paused, a program with state must not advance. One without state runs again, to show changed parameters.
  if (frame.paused && program_->has_state() && !program_->is_at_start() && frame.size == last_size_) return;
  choose_coarseness(frame);
  inputs = with_frame(inputs, frame);
  program_->set_timeout(emulator_options().gpu_timeout(frame.is_interactive()));
  if (runs_in_background(frame)) {
    background_ = std::make_unique<BackgroundWork>(program_->module(), [this, inputs] { emulate_frame(inputs); });
  } else {
    running_kernel_ = "plan()";
    program_->plan(inputs);
    running_kernel_.clear();
    outline_ = program_->outline();
    is_planned_ = true;
  }
  last_time_ = frame.time;
  last_size_ = frame.size;
}

void Stage::time_launches(Device device, const std::function<void(const Program::Around&)>& launch_all) {
  if (!launches_timer_) launches_timer_.emplace(device);
  launches_timer_->start();
  launch_all([&](std::size_t number, const std::function<void()>& launch) {
    const std::string name = program_->name_of(program_->launches()[number]);
    const TraceRange range(name.c_str());
    Timer& timer = times_.timer(device, number);
    timer.start();
    launch();
    timer.stop();
  });
  launches_timer_->stop();
  has_timed_ = true;
}

void Stage::launch_frame(Device device, std::span<std::byte> layer, bool waits) {
  program_->fill(layer);
  const double amount = work_of(program_->outline()).amount;
  const bool has_new_size = amount != std::exchange(timed_amount_, amount);
  const bool is_due = program_->is_guarded() && (frames_until_timed_-- <= 0 || has_new_size);
  if (is_due) is_timing_guarded_ = !replay_.save_inputs(device, *program_, layer);
  if (!program_->is_guarded() || is_timing_guarded_) {
    time_launches(device, [&](const Program::Around& around) { program_->launch_kernels(layer, around); });
    program_->finish();
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  program_->launch_kernels(layer, [&](std::size_t number, const std::function<void()>& launch) {
    if (waits || program_->launches().size() == 1) running_kernel_ = program_->name_of(program_->launches()[number]);
    launch();
    if (waits) program_->finish();
  });
  program_->finish();
  if (!is_due) return;
  // Running a frame twice would halve the rate of a slow one, so that is timed only now and then.
  frames_until_timed_ =
      std::min(static_cast<int>((std::chrono::steady_clock::now() - start) / kQuickFrame), kMaxUntimedFrames);
  replay_.run_again(*program_, [&] {
    time_launches(device, [&](const Program::Around& around) { program_->launch_unguarded(layer, around); });
  });
}

void Stage::emulate_frame(const PlanInputs& inputs) {
  program_->plan(inputs);
  const std::size_t bytes = output_bytes(program_->outline());
  if (program_->is_at_start() || cpu_canvas_.size() != bytes) cpu_canvas_ = {Device::cpu(), bytes};
  launch_frame(Device::cpu(), cpu_canvas_.span(), false);
}

void Stage::keep_picture(Canvas& canvas) {
  layer_of(outline_) ? static_cast<void>(request_layer(outline_, canvas)) : array_view_.keep(canvas);
}

void Stage::show_arrays(const Frame& frame, Canvas& canvas) {
  if (!layer_of(outline_) && frame.is_seen) array_view_.draw(frame, *program_, canvas);
}

void Stage::show_emulated_frame(const Frame& frame, Canvas& canvas) {
  // The wait is shorter for a frame that is already late, so that the window stays responsive.
  if (!background_->finishes_within(std::max(kMaxFrameWait - background_->age(), kMaxFrameWait / 4))) {
    keep_picture(canvas);
    return;
  }
  Milliseconds taken{};
  try {
    taken = std::exchange(background_, nullptr)->finish();
  } catch (...) {
    keep_picture(canvas);
    throw;
  }
  outline_ = program_->outline();
  record_rate(taken);
  is_from_background_ = true;
  const std::span<std::byte> layer = request_layer(outline_, canvas);
  copy_bytes(Device::cpu(), layer.data(), cpu_canvas_.data(), std::min(layer.size(), cpu_canvas_.size()));
  show_arrays(frame, canvas);
  has_launched_ = true;
}

void Stage::step(const Frame& frame, Canvas& canvas) {
  if (is_busy()) {
    show_emulated_frame(frame, canvas);
    return;
  }
  if (!std::exchange(is_planned_, false)) {
    keep_picture(canvas);
    return;
  }
  const std::span<std::byte> layer = request_layer(outline_, canvas);
  const bool is_new = !layer.empty() && canvas.is_new(layer_of(outline_).value_or(LayerKind::kImage));
  const bool is_first = program_->is_at_start();
  // The layer is cleared so that the previous program's output is not mistaken for this one's.
  if (is_first && !is_new) fill_bytes(frame.device, layer.data(), 0, layer.size());
  const bool is_gpu = frame.device.is_gpu();
  if (!is_gpu && (is_first || is_new || cpu_canvas_.size() != layer.size())) cpu_canvas_ = {frame.device, layer};

  const auto start = std::chrono::steady_clock::now();
  // Most faults happen in the first frame, so in that frame we wait after each launch to learn which kernel faulted.
  launch_frame(frame.device, is_gpu ? layer : cpu_canvas_.span(), is_first || debug_mode());
  record_rate(std::chrono::steady_clock::now() - start);
  if (!is_gpu) copy_bytes(frame.device, layer.data(), cpu_canvas_.data(), layer.size());
  show_arrays(frame, canvas);
  has_launched_ = true;
}

void Stage::explain_faults(const std::function<void()>& action, const StdoutCapture* capture) {
  const auto captured = [&] { return capture != nullptr ? capture->captured() : ""; };
  try {
    action();
    if (!is_busy()) program_->finish();
    if (const std::optional<std::string> fault = program_->module().fault()) throw DeviceLost(*fault);
  } catch (const CaughtFault& error) {
    throw CaughtFault(with_last_line(error.what(), captured() + program_->module().take_printed()));
  } catch (const DeviceLost& error) {
    const std::string message =
        fmt::format("{}: {} stopped: {}", file_name_, running_kernel_.empty() ? "a kernel" : running_kernel_,
                    program_->module().fault().value_or(error.what()));
    throw DeviceLost(with_last_line(message, captured()));
  }
  running_kernel_.clear();
}

void Stage::supervise(const std::function<void()>& host_step) {
  has_launched_ = false;
  std::string printed;
  {
    const StdoutCapture capture;
    explain_faults(host_step, &capture);
    printed = capture.captured();
  }
  printout_.add(is_busy() ? printed : printed + program_->module().take_printed());
  if (!has_launched_ || !std::exchange(has_timed_, false) || !launches_timer_) return;
  times_.collect(*program_);
  launches_ms_ = launches_timer_->milliseconds();
}

Work Stage::work() const {
  Work work = work_of(outline_);
  work.own_rate = is_from_background_ ? work_per_second_ : 0;
  work.own_ms = has_launched_ ? launches_ms_ : 0;
  if (!has_launched_) work.amount = 0;
  return work;
}

Readouts Stage::readouts() const {
  Readouts readouts;
  times_.add_to(readouts);
  if (is_timing_guarded_) readouts.push_back({"", "", std::string(kGuardedTimes)});
  if (is_busy() && background_->age() > kSlowFrame)
    readouts.push_back({"", "Running for", fmt::format("{:.0f} s", background_->age().count() / 1000)});
  if (coarseness_ > 1 && outline_.is_easy_form) {
    readouts.push_back({"", "Resolution", fmt::format("1/{}", coarseness_)});
  }
  if (!printout_.latest().empty()) readouts.push_back({"printed", "", printout_.latest()});
  return readouts;
}

void Stage::verify(const Frame& frame, const Canvas& canvas, Checks& checks) {
  if (is_busy()) return;
  running_kernel_ = "the reference";
  const FencedMemory shown = copy_layer(outline_, canvas);
  explain_faults([&] {
    if (!runs_in_background(frame)) {
      program_->check(shown.span(), kMaxCheckedValues, checks);
      return;
    }
    for (const std::size_t budget : {kMaxCheckedInWindow, kMaxCheckedInWindow / 256}) {
      Checks sampled = checks;
      BackgroundWork work(program_->module(), [&] { program_->check(shown.span(), budget, sampled); });
      if (!work.finishes_within(kSlowFrame)) continue;
      work.finish();
      checks = sampled;
      return;
    }
    throw Unavailable("the reference is too slow to check in a window; --autotest waits for it");
  });
}

Data Stage::results(const Canvas& canvas, std::string_view extension) {
  const Outline& outline = program_->outline();
  if (extension != ".npy") return shown_picture(outline, canvas);
  std::optional<Array> result = program_->result(copy_layer(outline, canvas).span());
  return result ? std::move(*result) : shown_array(outline, canvas);
}

std::unique_ptr<Workload> Stage::workload(const Frame& frame, const PlanInputs& inputs) {
  plan(frame, inputs);
  {
    const FencedMemory first(frame.device, output_bytes(program_->outline()));
    program_->launch(first.span());
    program_->finish();
  }
  last_time_.reset();
  plan(frame, inputs);
  program_->silence();
  const Device device = frame.device;
  const auto canvas = std::make_shared<FencedMemory>(device, output_bytes(program_->outline()));
  const auto replays = std::make_shared<bool>(false);
  const auto rewind = [=, this] {
    if (*replays) replay_.rewind();
  };
  const auto run = [=, this](Kernel) {
    *replays ? program_->launch_unguarded(canvas->span()) : program_->launch_kernels(canvas->span());
  };
  const auto reset = [=, this] {
    fill_bytes(device, canvas->data(), kFloatPoison, canvas->size());
    explain_faults([&] {
      program_->fill(canvas->span());
      *replays = program_->is_guarded() && replay_.save_inputs(device, *program_, canvas->span());
      if (program_->is_guarded() && !*replays) say_once(kGuardedTimes);
      if (*replays) program_->launch_kernels(canvas->span());
    });
    rewind();
  };
  const auto check = [=, this](Kernel, Checks& checks) {
    explain_faults([&] { program_->check(canvas->span(), kMaxCheckedValues, checks); });
  };
  return workload_of({.work = work_of(program_->outline()),
                      .run = run,
                      .poison = reset,
                      .check = check,
                      .has_simple_kernel = false,
                      .rewind = rewind});
}

}  // namespace kernelscope::live
