// One demo on one device, with its parameters, view and canvas. Every mode is a short function over a Runner.
#pragma once

#include <memory>
#include <optional>

#include "app/core/demo.h"
#include "app/core/editable.h"
#include "app/core/setup.h"
#include "kernels/runtime/timer.h"

namespace kernelscope {

/// What is drawn or timed may be smaller on the CPU; what is stored or compared may not.
enum class Sizes : std::uint8_t { kSameEverywhere, kToSuitDevice };

struct StepTimes {
  double transfer_ms = 0;  // map and unmap, or the copy and upload
  double kernels_ms = 0;
};

class Runner {
 public:
  /// Runs on the device of `storage`. Throws InputError if `setup` does not suit the demo.
  Runner(const DemoInfo& info, std::unique_ptr<LayerStorage> storage, const Setup& setup, Sizes sizes);
  /// On the CPU with no GL, for listing the parameters.
  explicit Runner(const DemoInfo& info);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() = default;

  /// Makes `settings` the only chosen values, compiling on the way if they name another source.
  void restore(const std::vector<Setting>& settings);
  void load(const std::filesystem::path& file);
  /// Only before the first step, so that a file can load while a GPU starts.
  void move_to(std::unique_ptr<LayerStorage> storage);
  /// Waits for an editable demo's source to compile, which a step would otherwise start, and applies the settings
  /// that are for its own parameters.
  void compile();
  void set_cursor(Cursor cursor) { frame_.cursor = cursor; }
  void set_seen(bool is_seen) { frame_.is_seen = is_seen; }
  void set_kernel(Kernel kernel);
  /// From now on, gives the demo only as much work as keeps a window responsive.
  void pace();
  void reset_view();

  /// Throws Unavailable if the present settings will not fit into memory. A step does this itself.
  void admit();
  /// Maps the canvas, steps the demo and unmaps, without waiting for the device.
  void step(Size size, double time, bool paused = false);
  /// Of the last step; waits for it.
  [[nodiscard]] StepTimes times() const;
  /// The last step's work a second.
  [[nodiscard]] double rate() const;

  Readouts report(double rate) { return demo_->report(frame_, canvas_, rate); }
  void verify(Checks& checks) { demo_->verify(frame_, canvas_, checks); }
  void point(const Pointer& pointer) { demo_->point(frame_, pointer, parameters_); }

  [[nodiscard]] Setup setup() const;
  [[nodiscard]] const DemoInfo& info() const { return *info_; }
  [[nodiscard]] Demo& demo() { return *demo_; }
  /// Null for most demos.
  [[nodiscard]] Editable* editable() const { return editable_; }
  [[nodiscard]] std::optional<int> length() const { return demo_->length(); }
  [[nodiscard]] Work work() const { return demo_->work(); }
  [[nodiscard]] Parameters& parameters() { return parameters_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] Canvas& canvas() { return canvas_; }
  [[nodiscard]] const Canvas& canvas() const { return canvas_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// As frame(), for a view of `size`, without a step.
  [[nodiscard]] Frame frame_of(Size size) const;
  /// A flat demo has none, and is seen through framing().
  [[nodiscard]] std::optional<Camera> camera() const;
  [[nodiscard]] const Framing& framing() const { return frame_.framing; }

 private:
  void declare_framing();
  void declare_camera();
  void place_camera();
  void refresh(Editable::CompileMode mode);
  void run_step();

  const DemoInfo* info_;
  std::unique_ptr<Demo> demo_;
  Editable* editable_;
  Parameters parameters_;
  std::size_t fixed_parameters_ = 0;  // the source's own come after these
  std::vector<Setting> awaiting_source_;
  KernelOptions kernel_options_;
  Canvas canvas_;
  Frame frame_;
  Vec3d eye_{0, 0, 1};  // as the user sees them, with the camera's origin added
  Vec3d target_;
  std::vector<std::filesystem::path> files_;
  Timer open_timer_;
  Timer kernel_timer_;
  Timer close_timer_;
  Footprint admitted_;
  bool has_fresh_times_ = false;
};

inline constexpr Range kZoomRange{0.1, 4096};

}  // namespace kernelscope
