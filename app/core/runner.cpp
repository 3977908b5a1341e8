#include "app/core/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr double kPacedStepMs = 28;  // leaves a software renderer time to draw at over 15 frames a second
constexpr double kShortestStepMs = 1e-4;
constexpr Range kPlaceRange{-1e6, 1e6};

}  // namespace

Runner::Runner(const DemoInfo& info, std::unique_ptr<LayerStorage> storage, const Setup& setup, Sizes sizes)
    : info_(&info),
      demo_(info.make()),
      canvas_(std::move(storage)),
      frame_{.device = canvas_.storage().device(), .seed = setup.seed},
      open_timer_(frame_.device),
      kernel_timer_(frame_.device),
      close_timer_(frame_.device) {
  demo_->declare(parameters_);
  declare_view();
  if (sizes == Sizes::kToSuitDevice && !frame_.device.is_gpu()) parameters_.use_cpu_sizes();
  parameters_.restore(setup.settings);
  static_cast<void>(frame_.camera.axes());  // refuses an eye at the target
  if (setup.files.size() > 1 && !info.opens.empty()) {
    throw InputError(fmt::format("{} takes one --file, not {}", info.name, setup.files.size()));
  }
  for (const std::filesystem::path& file : setup.files) load(file);
}

Runner::Runner(const DemoInfo& info)
    : Runner(info, std::make_unique<DeviceStorage>(Device::cpu()), {}, Sizes::kSameEverywhere) {}

void Runner::declare_view() {
  has_camera_ = demo_->home_camera().has_value();
  if (!has_camera_) {
    parameters_.add("zoom", framing_.zoom, kZoomRange, "1 fits the image into the view").logarithmic().view();
    parameters_.add("center-x", framing_.center_x, {0, 1}, "The middle of the view, as a share of the width").view();
    parameters_.add("center-y", framing_.center_y, {0, 1}, "The middle of the view, as a share of the height").view();
    parameters_.add("split", framing_.split, {0, 1}, "The share of the view that shows the original").view();
    return;
  }
  const auto home = [this] { return demo_->home_camera().value_or(Camera{}); };
  parameters_.add("eye", frame_.camera.eye, kPlaceRange, "Where the camera is; Y is up").view().default_from([home] {
    return widen(home().eye);
  });
  parameters_.add("target", frame_.camera.target, kPlaceRange, "What it looks at").view().default_from([home] {
    return widen(home().target);
  });
  parameters_.add("fov", frame_.camera.fov, {1, 150}, "Vertical field of view, in degrees").view().default_from([home] {
    return widen(home().fov);
  });
}

void Runner::load(const std::filesystem::path& file) {
  if (info_->opens.empty()) throw InputError(fmt::format("{} takes no file", info_->name));
  demo_->load(file);
  files_ = {file};
  parameters_.follow_defaults();
}

void Runner::set_kernel(Kernel kernel) {
  frame_.kernel = kernel;
  if (frame_.is_paced()) pace();  // the other kernel may be a hundred times slower
}

void Runner::pace() {
  frame_.allowance = 0;
  has_fresh_times_ = false;
}

void Runner::reset_view() {
  for (const Parameter& parameter : parameters_.all()) {
    if (parameter.is_view) parameters_.reset(parameter.name);
  }
}

void Runner::step(Size size, double time, bool paused) {
  if (frame_.is_paced() && has_fresh_times_ && work().effort() > 0) {
    frame_.allowance = work().effort() * kPacedStepMs / std::max(kernel_timer_.milliseconds(), kShortestStepMs);
  }
  has_fresh_times_ = false;
  frame_.size = size;
  frame_.time = time;
  frame_.paused = paused;
  static_cast<void>(frame_.camera.axes());

  const TraceRange range(info_->name.c_str());
  demo_->prepare(frame_);
  open_timer_.start();
  Canvas::Access access(canvas_);
  open_timer_.stop();
  kernel_timer_.start();
  demo_->step(frame_, canvas_);
  kernel_timer_.stop();
  close_timer_.start();
  access.publish();
  close_timer_.stop();
  has_fresh_times_ = true;
}

StepTimes Runner::times() const {
  if (!has_fresh_times_) return {};
  return {.transfer_ms = open_timer_.milliseconds() + close_timer_.milliseconds(),
          .kernels_ms = kernel_timer_.milliseconds()};
}

double Runner::rate() const { return 1000 * work().amount / std::max(times().kernels_ms, kShortestStepMs); }

Setup Runner::setup() const {
  return {.demo = info_->name, .settings = parameters_.chosen(), .files = files_, .seed = frame_.seed};
}

Frame Runner::frame_of(Size size) const {
  Frame frame = frame_;
  frame.size = size;
  return frame;
}

std::optional<Camera> Runner::camera() const { return has_camera_ ? std::optional(frame_.camera) : std::nullopt; }

}  // namespace kernelscope
