#include "app/core/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/units.h"
#include "kernels/runtime/free_memory.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr double kMinStepMs = 1e-4;
constexpr int kStepsBetweenTimed = 15;

/// Lists the slowest kernels first. The rest are combined into one line, so that the list stays short.
void add_kernel_times(std::vector<KernelTime> times, Readouts& readouts) {
  constexpr std::size_t kMaxLines = 6;
  if (times.empty()) return;
  std::ranges::stable_sort(times, std::greater(), &KernelTime::milliseconds);
  if (times.size() > kMaxLines) {
    KernelTime others{.name = fmt::format("{} others", times.size() - kMaxLines + 1)};
    for (; times.size() >= kMaxLines; times.pop_back()) others.milliseconds += times.back().milliseconds;
    times.push_back(others);
  }
  readouts.push_back({"", "", std::string("Kernels, in one frame")});
  for (const auto& [name, milliseconds, launches] : times) {
    readouts.push_back(
        {"", launches > 1 ? fmt::format("{} ×{}", name, launches) : name, format_milliseconds(milliseconds)});
  }
}

}  // namespace

Runner::Runner(const DemoInfo& info, std::unique_ptr<LayerStorage> storage, const Setup& setup, Sizes sizes)
    : DemoInstance(info, setup, storage->device(), sizes),
      canvas_(std::move(storage)),
      open_timer_(frame().device),
      kernel_timer_(frame().device),
      close_timer_(frame().device) {}

void Runner::move_to(std::unique_ptr<LayerStorage> storage) {
  next_frame().device = storage->device();
  canvas_ = Canvas(std::move(storage));
  for (Timer* timer : {&open_timer_, &kernel_timer_, &close_timer_}) *timer = Timer(frame().device);
}

void Runner::restore(const std::vector<Setting>& settings) {
  parameters().restore({});
  for (const Setting& setting : settings) {
    if (is_source_parameter(setting.first)) compile();
    parameters().set(setting);
  }
}

void Runner::compile() { refresh(LiveSource::CompileMode::kOpening); }

void Runner::refresh(LiveSource::CompileMode mode_in_window) {
  refresh_source(pacer_ ? mode_in_window : LiveSource::CompileMode::kHeadless);
}

void Runner::set_kernel(Kernel kernel) {
  next_frame().kernel = kernel;
  steps_until_timed_ = 0;
  if (pacer_) pace();  // the other kernel may be a hundred times slower
}

void Runner::pace() {
  next_frame().pacer = &pacer_.emplace();
  has_fresh_times_ = false;
}

void Runner::time_kernels() {
  times_kernels_ = !has_source();  // a live source lists its own kernels, with their register counts
  steps_until_timed_ = 0;
}

void Runner::update_pacer() {
  if (!pacer_) return;
  Pacer& pacer = *pacer_;
  if (has_fresh_times_) pacer.record_step(kernel_timer_.milliseconds());
  std::vector<Value> values;
  for (const Parameter& parameter : parameters().all()) {
    if (!parameter.is_view) values.push_back(parameter.value());
  }
  if (values != paced_values_ || files() != paced_files_) pacer.expect_new_speed();
  paced_values_ = std::move(values);
  paced_files_ = files();
}

void Runner::step(Size size, double time, bool paused) {
  refresh(LiveSource::CompileMode::kBackground);
  update_pacer();
  Frame& next = next_frame();
  has_fresh_times_ = false;
  next.size = size;
  next.time = time;
  next.paused = paused;
  place_camera();  // a setting may have moved the origin
  static_cast<void>(next.camera.axes());
  source().supervise([this] { run_step(); });
}

void Runner::require_memory() {
  Footprint wanted = demo().footprint(frame());
  if (!frame().device.is_gpu()) wanted = {.on_host = wanted.on_device + wanted.on_host};
  const auto require = [&](Device device, double more) {
    if (more > 0) require_free_memory(device, static_cast<std::size_t>(more), info().name + " with these settings");
  };
  require(frame().device, wanted.on_device - checked_footprint_.on_device);
  require(Device::cpu(), wanted.on_host - checked_footprint_.on_host);
  checked_footprint_ = wanted;
}

void Runner::paint_points() {
  const std::optional<Camera> seen_from = camera();
  const auto& paint = canvas_.storage().paint_points;
  if (!paint || !seen_from || !frame().is_seen || !canvas_.layer(LayerKind::kPoints).is_shown()) {
    paint_timer_.reset();
    return;
  }
  if (!paint_timer_) paint_timer_.emplace(frame().device);
  paint_timer_->start();
  paint(canvas_, *seen_from, frame().size);
  paint_timer_->stop();
}

void Runner::run_step() {
  const TraceRange range(info().name.c_str());
  require_memory();
  demo().prepare(frame());
  open_timer_.start();
  Canvas::Access access(canvas_);
  open_timer_.stop();
  std::optional<LaunchLog> log;
  if (times_kernels_ && steps_until_timed_ == 0) log.emplace(frame().device);
  kernel_timer_.start();
  demo().step(frame(), canvas_);
  kernel_timer_.stop();
  paint_points();
  close_timer_.start();
  access.publish();
  close_timer_.stop();
  has_fresh_times_ = true;

  // The step after an idle one is always timed, because a filter may work for just one frame after each change.
  steps_until_timed_ = work().amount == 0 ? 0 : (steps_until_timed_ + kStepsBetweenTimed) % (kStepsBetweenTimed + 1);
  if (std::vector<KernelTime> times = log ? log->totals() : std::vector<KernelTime>(); !times.empty())
    kernel_times_ = std::move(times);
}

StepTimes Runner::times() const {
  if (!has_fresh_times_) return {};
  return {.transfer_ms = open_timer_.milliseconds() + close_timer_.milliseconds(),
          .kernels_ms = work().own_ms > 0 ? work().own_ms : kernel_timer_.milliseconds(),
          .paint_ms = paint_timer_ ? paint_timer_->milliseconds() : 0};
}

double Runner::rate() const { return 1000 * work().amount / std::max(times().kernels_ms, kMinStepMs); }

Readouts Runner::report(double rate) {
  Frame reported = frame();
  reported.is_final = !pacer_;  // a window reports after every step, and a headless run at its end
  Readouts readouts = demo().report(reported, canvas_, rate);
  add_kernel_times(kernel_times_, readouts);
  return readouts;
}

void Runner::point(const Pointer& pointer) {
  if (auto* handler = dynamic_cast<PointerHandler*>(&demo())) handler->point(frame(), pointer, parameters());
}

Frame Runner::frame_of(Size size) const {
  Frame sized = frame();
  sized.size = size;
  return sized;
}

}  // namespace kernelscope
