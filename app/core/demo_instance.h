// A demo with its parameters, view and files. That is all that listing or checking its settings takes; a Runner adds
// the device and the canvas.
#pragma once

#include <memory>
#include <optional>

#include "app/core/demo.h"
#include "app/core/file_filter.h"
#include "app/core/live_source.h"
#include "app/core/setup.h"

namespace kernelscope {

/// Whether default sizes may be reduced on the CPU. That is allowed for results that are only drawn or timed, but
/// results that are stored or compared must have the same size on every device.
enum class Sizes : std::uint8_t { kSameEverywhere, kToSuitDevice };

class DemoInstance {
 public:
  /// Opens the files of `setup`. Throws InputError if `setup` does not suit the demo.
  explicit DemoInstance(const DemoInfo& info, const Setup& setup = {}, Device device = Device::cpu(),
                        Sizes sizes = Sizes::kSameEverywhere);
  DemoInstance(const DemoInstance&) = delete;
  DemoInstance& operator=(const DemoInstance&) = delete;
  ~DemoInstance() = default;

  void load(const std::filesystem::path& file);
  void reset_view();

  [[nodiscard]] Setup setup() const;
  [[nodiscard]] const DemoInfo& info() const { return *info_; }
  [[nodiscard]] Demo& demo() { return *demo_; }
  [[nodiscard]] const Demo& demo() const { return *demo_; }
  [[nodiscard]] Parameters& parameters() { return parameters_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// A two-dimensional demo has no camera; its view is described by framing() instead.
  [[nodiscard]] std::optional<Camera> camera() const;
  [[nodiscard]] const Framing& framing() const { return frame_.framing; }

  /// Null unless --output=FOLDER can run the demo on each of several files in turn.
  [[nodiscard]] const FileFilter* file_filter() const { return dynamic_cast<const FileFilter*>(demo_.get()); }
  /// Whether it runs a source file of the user's.
  [[nodiscard]] bool has_source() const { return source_ != &no_source_; }
  [[nodiscard]] LiveSource& source() { return *source_; }
  [[nodiscard]] const LiveSource& source() const { return *source_; }

 protected:
  /// If the source has changed, compiles it and replaces the parameters that it declares.
  void refresh_source(LiveSource::CompileMode mode);
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  void place_camera();
  Frame& next_frame() { return frame_; }

 private:
  void declare_framing();
  void declare_camera();

  const DemoInfo* info_;
  std::unique_ptr<Demo> demo_;
  LiveSource no_source_;
  LiveSource* source_;
  Parameters parameters_;
  std::size_t fixed_parameter_count_ = 0;         // the parameters of a live source come after these
  std::vector<Setting> pending_source_settings_;  // kept until the source is compiled
  KernelOptions kernel_options_;
  Frame frame_;
  Vec3d eye_{0, 0, 1};  // as the user sees them, with the camera's origin added
  Vec3d target_;
  std::vector<std::filesystem::path> files_;
};

inline constexpr Range kZoomRange{0.1, 4096};

}  // namespace kernelscope
