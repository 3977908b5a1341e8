#include "app/core/demo_instance.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using enum Parameter::Shared;

constexpr Range kPlaceRange{-1e18, 1e18};  // a float holds the square of this

}  // namespace

DemoInstance::DemoInstance(const DemoInfo& info, const Setup& setup, Device device, Sizes sizes)
    : info_(&info),
      demo_(info.make()),
      source_(dynamic_cast<LiveSource*>(demo_.get())),
      kernel_options_(setup.kernel),
      frame_{.device = device, .seed = setup.seed} {
  if (source_ == nullptr) source_ = &no_source_;
  demo_->declare(parameters_);
  // A live source gets both kinds of view parameters, because an edit may turn a flat image into a 3D scene.
  if (has_source() || !demo_->home_camera() || std::ranges::any_of(parameters_.all(), &Parameter::can_remove_camera))
    declare_framing();
  if (has_source() || demo_->home_camera()) declare_camera();
  fixed_parameter_count_ = parameters_.all().size();
  if (sizes == Sizes::kToSuitDevice && !frame_.device.is_fast()) parameters_.use_cpu_sizes();
  for (const Setting& setting : setup.settings) {
    is_source_parameter(setting.first) ? pending_source_settings_.push_back(setting) : parameters_.set(setting);
  }
  if (has_source()) {
    source_->configure(frame_.device, setup.kernel);
  } else if (!pending_source_settings_.empty() || setup.kernel != KernelOptions()) {
    throw InputError(fmt::format("--set, --input, --define and --fast-math are for live, not {}", info.name));
  }
  if (info.file_count > 1 && !setup.files.empty() && setup.files.size() != info.file_count) {
    throw InputError(fmt::format("{} takes --file {}, and was given {}", info.name,
                                 info.file_count == 2 ? "twice" : fmt::format("{} times", info.file_count),
                                 setup.files.size()));
  }
  if (setup.files.size() > info.file_count && !info.opens.empty()) {
    throw InputError(fmt::format("{} takes one --file, not {}{}", info.name, setup.files.size(),
                                 file_filter() != nullptr ? ", except with --output=FOLDER" : ""));
  }
  const std::vector<Setting> chosen = parameters_.chosen();
  for (const std::filesystem::path& file : setup.files) load(file);
  parameters_.restore(chosen);
  static_cast<void>(frame_.camera.axes());  // refuses an eye at the target
}

void DemoInstance::declare_framing() {
  parameters_.add("zoom", frame_.framing.zoom, kZoomRange, "1 fits the image into the view")
      .logarithmic()
      .view(kFraming);
  parameters_.add("center-x", frame_.framing.center_x, {0, 1}, "The middle of the view, as a fraction of the width")
      .view(kFraming);
  parameters_.add("center-y", frame_.framing.center_y, {0, 1}, "The middle of the view, as a fraction of the height")
      .view(kFraming);
  parameters_.add("split", frame_.framing.split, {0, 1}, "The fraction of the view that shows the original")
      .view(kFraming);
}

void DemoInstance::declare_camera() {
  const auto home = [this] { return demo_->home_camera().value_or(kUnitCubeCamera); };
  const auto place = [this] { place_camera(); };
  parameters_.add("eye", eye_, kPlaceRange, "Where the camera is; Y is up", place).view(kCamera).default_from([home] {
    return widen(home().eye) + home().origin;
  });
  parameters_.add("target", target_, kPlaceRange, "What it looks at", place).view(kCamera).default_from([home] {
    return widen(home().target) + home().origin;
  });
  parameters_.add("fov", frame_.camera.fov, {1, 150}, "Vertical field of view, in degrees")
      .view(kCamera)
      .default_from([home] { return widen(home().fov); });
}

void DemoInstance::place_camera() {
  Camera& camera = frame_.camera;
  camera.origin = demo_->home_camera().value_or(Camera()).origin;
  camera.eye = (eye_ - camera.origin).as<float>();
  camera.target = (target_ - camera.origin).as<float>();
}

void DemoInstance::load(const std::filesystem::path& file) {
  if (info_->opens.empty()) throw InputError(fmt::format("{} takes no file", info_->name));
  frame_.device.make_current();
  parameters_.following([&] {
    demo_->load(file);
    for (const Parameter& parameter : parameters_.all()) {
      if (parameter.is_reset_by_file) parameters_.reset(parameter.name);
    }
  });
  if (files_.empty()) files_.assign(info_->file_count, file);
  files_.erase(files_.begin());
  files_.push_back(file);
}

void DemoInstance::reset_view() {
  for (const Parameter& parameter : parameters_.all()) {
    if (parameter.is_view) parameters_.reset(parameter.name);
  }
}

Setup DemoInstance::setup() const {
  Setup setup{info_->name, parameters_.chosen(), files_, frame_.seed, kernel_options_};
  setup.settings.insert(setup.settings.end(), pending_source_settings_.begin(), pending_source_settings_.end());
  return setup;
}

std::optional<Camera> DemoInstance::camera() const {
  return demo_->home_camera() ? std::optional(frame_.camera) : std::nullopt;
}

void DemoInstance::refresh_source(LiveSource::CompileMode mode) {
  const LiveSource::Change change = source_->refresh(mode);
  if (change == LiveSource::Change::kNone) return;
  const std::vector<Setting> settings =
      change == LiveSource::Change::kEdited ? setup().settings : pending_source_settings_;
  pending_source_settings_.clear();
  parameters_.keep_first(fixed_parameter_count_);
  source_->declare_source_parameters(parameters_);
  for (const Setting& setting : settings) {
    try {
      parameters_.set(setting);
    } catch (const InputError&) {
      // An edit may take a parameter away, or narrow its range.
      if (mode != LiveSource::CompileMode::kBackground) throw;
    }
  }
}

}  // namespace kernelscope
