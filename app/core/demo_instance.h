// A demo with its parameters, view and files. That is all that listing or checking its settings takes; a Runner adds
// the device and the canvas.
#pragma once

#include <memory>
#include <optional>

#include "app/core/demo.h"
#include "app/core/live_source.h"
#include "app/core/setup.h"

namespace kernelscope {

/// What is drawn or timed may be smaller on the CPU; what is stored or compared may not.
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
  /// A flat demo has none, and is seen through framing().
  [[nodiscard]] std::optional<Camera> camera() const;
  [[nodiscard]] const Framing& framing() const { return frame_.framing; }

  /// Whether it runs a source file of the user's.
  [[nodiscard]] bool has_source() const { return source_ != nullptr; }
  /// Only if has_source().
  [[nodiscard]] LiveSource& source() { return *source_; }
  /// Why the picture is not that of the source as saved; empty if it is, or if there is no source.
  [[nodiscard]] std::string source_problem() const { return has_source() ? source_->problem() : ""; }

 protected:
  /// Compiles the source if it has changed, and replaces the parameters that it declares. Returns whether it had.
  bool refresh_source(LiveSource::CompileMode mode);
  void place_camera();
  Frame& next_frame() { return frame_; }

 private:
  void declare_framing();
  void declare_camera();

  const DemoInfo* info_;
  std::unique_ptr<Demo> demo_;
  LiveSource* source_;
  Parameters parameters_;
  std::size_t fixed_parameters_ = 0;      // the source's own come after these
  std::vector<Setting> awaiting_source_;  // settings for those, kept until it is compiled
  KernelOptions kernel_options_;
  Frame frame_;
  Vec3d eye_{0, 0, 1};  // as the user sees them, with the camera's origin added
  Vec3d target_;
  std::vector<std::filesystem::path> files_;
};

inline constexpr Range kZoomRange{0.1, 4096};

}  // namespace kernelscope
