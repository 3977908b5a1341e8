#include "app/core/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/free_memory.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr double kPacedStepMs = 28;  // leaves a software renderer time to draw at over 15 frames a second
constexpr double kShortestStepMs = 1e-4;
constexpr Range kPlaceRange{-1e18, 1e18};  // a float holds the square of this

}  // namespace

Runner::Runner(const DemoInfo& info, std::unique_ptr<LayerStorage> storage, const Setup& setup, Sizes sizes)
    : info_(&info),
      demo_(info.make()),
      editable_(dynamic_cast<Editable*>(demo_.get())),
      kernel_options_(setup.kernel),
      canvas_(std::move(storage)),
      frame_{.device = canvas_.storage().device(), .seed = setup.seed},
      open_timer_(frame_.device),
      kernel_timer_(frame_.device),
      close_timer_(frame_.device) {
  demo_->declare(parameters_);
  // An edit may turn an image into a scene.
  if (editable_ != nullptr || info.has_flat_view || !demo_->home_camera()) declare_framing();
  if (editable_ != nullptr || demo_->home_camera()) declare_camera();
  fixed_parameters_ = parameters_.all().size();
  if (sizes == Sizes::kToSuitDevice && !frame_.device.is_gpu()) parameters_.use_cpu_sizes();
  for (const Setting& setting : setup.settings) {
    is_own(setting.first) ? awaiting_source_.push_back(setting) : parameters_.set(setting);
  }
  if (editable_ != nullptr) {
    editable_->configure(frame_.device, setup.kernel);
  } else if (!awaiting_source_.empty() || setup.kernel != KernelOptions()) {
    throw InputError(fmt::format("--set, --input, --define and --fast-math are for live, not {}", info.name));
  }
  if (info.takes_pair && !setup.files.empty() && setup.files.size() != 2) {
    throw InputError(fmt::format("{} takes --file twice, and was given {}", info.name, setup.files.size()));
  }
  if (setup.files.size() > 1 && !info.opens.empty() && !info.takes_pair) {
    throw InputError(fmt::format("{} takes one --file, not {}{}", info.name, setup.files.size(),
                                 info.takes_batches ? ", except with --output=FOLDER" : ""));
  }
  const std::vector<Setting> chosen = parameters_.chosen();
  for (const std::filesystem::path& file : setup.files) load(file);
  parameters_.restore(chosen);
  static_cast<void>(frame_.camera.axes());  // refuses an eye at the target
}

Runner::Runner(const DemoInfo& info)
    : Runner(info, std::make_unique<DeviceStorage>(Device::cpu()), {}, Sizes::kSameEverywhere) {}

void Runner::declare_framing() {
  parameters_.add("zoom", frame_.framing.zoom, kZoomRange, "1 fits the image into the view").logarithmic().view();
  parameters_.add("center-x", frame_.framing.center_x, {0, 1}, "The middle of the view, as a share of the width")
      .view();
  parameters_.add("center-y", frame_.framing.center_y, {0, 1}, "The middle of the view, as a share of the height")
      .view();
  parameters_.add("split", frame_.framing.split, {0, 1}, "The share of the view that shows the original").view();
}

void Runner::declare_camera() {
  const auto home = [this] { return demo_->home_camera().value_or(kUnitCubeCamera); };
  const auto place = [this] { place_camera(); };
  parameters_.add("eye", eye_, kPlaceRange, "Where the camera is; Y is up", place).view().default_from([home] {
    return widen(home().eye) + home().origin;
  });
  parameters_.add("target", target_, kPlaceRange, "What it looks at", place).view().default_from([home] {
    return widen(home().target) + home().origin;
  });
  parameters_.add("fov", frame_.camera.fov, {1, 150}, "Vertical field of view, in degrees").view().default_from([home] {
    return widen(home().fov);
  });
}

void Runner::place_camera() {
  Camera& camera = frame_.camera;
  camera.origin = demo_->home_camera().value_or(Camera()).origin;
  camera.eye = (eye_ - camera.origin).as<float>();
  camera.target = (target_ - camera.origin).as<float>();
}

void Runner::move_to(std::unique_ptr<LayerStorage> storage) {
  canvas_ = Canvas(std::move(storage));
  frame_.device = canvas_.storage().device();
  for (Timer* timer : {&open_timer_, &kernel_timer_, &close_timer_}) *timer = Timer(frame_.device);
}

void Runner::load(const std::filesystem::path& file) {
  if (info_->opens.empty()) throw InputError(fmt::format("{} takes no file", info_->name));
  parameters_.following([&] {
    demo_->load(file);
    for (const Parameter& parameter : parameters_.all()) {
      if (parameter.is_reset_by_file) parameters_.reset(parameter.name);
    }
  });
  files_ = {files_.empty() ? file : files_.back(), file};
  if (!info_->takes_pair) files_.erase(files_.begin());
}

void Runner::restore(const std::vector<Setting>& settings) {
  parameters_.restore({});
  for (const Setting& setting : settings) {
    if (is_own(setting.first)) compile();
    parameters_.set(setting);
  }
}

void Runner::compile() {
  refresh(frame_.is_paced() ? Editable::CompileMode::kOpening : Editable::CompileMode::kHeadless);
}

void Runner::refresh(Editable::CompileMode mode) {
  const Editable::Change change = editable_ != nullptr ? editable_->refresh(mode) : Editable::Change::kNone;
  if (change == Editable::Change::kNone) return;
  std::vector<Setting> settings = change == Editable::Change::kEdited ? setup().settings : awaiting_source_;
  awaiting_source_.clear();
  parameters_.keep_first(fixed_parameters_);
  editable_->declare_own(parameters_);
  for (const Setting& setting : settings) {
    try {
      parameters_.set(setting);
    } catch (const InputError&) {
      // An edit may take a parameter away, or narrow its range.
      if (mode != Editable::CompileMode::kBackground) throw;
    }
  }
  if (frame_.is_paced()) pace();  // the new kernels may be far slower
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
  refresh(frame_.is_paced() ? Editable::CompileMode::kBackground : Editable::CompileMode::kHeadless);
  if (frame_.is_paced() && has_fresh_times_ && work().effort() > 0) {
    frame_.allowance = work().effort() * kPacedStepMs / std::max(kernel_timer_.milliseconds(), kShortestStepMs);
  }
  has_fresh_times_ = false;
  frame_.size = size;
  frame_.time = time;
  frame_.paused = paused;
  place_camera();  // a setting may have moved the origin
  static_cast<void>(frame_.camera.axes());
  editable_ != nullptr ? editable_->supervise([this] { run_step(); }) : run_step();
}

void Runner::admit() {
  Footprint wanted = demo_->footprint(frame_);
  if (!frame_.device.is_gpu()) wanted = {.on_host = wanted.on_device + wanted.on_host};
  const auto require = [&](Device device, double more) {
    if (more > 0) require_free_memory(device, static_cast<std::size_t>(more), info_->name + " with these settings");
  };
  require(frame_.device, wanted.on_device - admitted_.on_device);
  require(Device::cpu(), wanted.on_host - admitted_.on_host);
  admitted_ = wanted;
}

void Runner::run_step() {
  const TraceRange range(info_->name.c_str());
  admit();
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
  Setup setup{info_->name, parameters_.chosen(), files_, frame_.seed, kernel_options_};
  setup.settings.insert(setup.settings.end(), awaiting_source_.begin(), awaiting_source_.end());
  return setup;
}

Frame Runner::frame_of(Size size) const {
  Frame frame = frame_;
  frame.size = size;
  return frame;
}

std::optional<Camera> Runner::camera() const {
  return demo_->home_camera() ? std::optional(frame_.camera) : std::nullopt;
}

}  // namespace kernelscope
