// Steps a demo on a device, into a canvas. Every mode is a short function over a Runner.
#pragma once

#include "app/core/demo_instance.h"
#include "app/core/pacer.h"
#include "kernels/runtime/launch_log.h"

namespace kernelscope {

struct StepTimes {
  double transfer_ms = 0;  // map and unmap, or the copy and upload
  double kernels_ms = 0;
  double paint_ms = 0;  // the part of the drawing that kernels do
};

class Runner : public DemoInstance {
 public:
  /// Runs on the device of `storage`. Throws InputError if `setup` does not suit the demo.
  Runner(const DemoInfo& info, std::unique_ptr<LayerStorage> storage, const Setup& setup, Sizes sizes);

  /// Makes `settings` the only chosen values, compiling on the way if they name another source.
  void restore(const std::vector<Setting>& settings);
  /// Only before the first step, so that a file can load while a GPU starts.
  void move_to(std::unique_ptr<LayerStorage> storage);
  /// Waits for a live source to compile, which a step would otherwise start, and applies the settings that are for
  /// its own parameters.
  void compile();
  void set_cursor(Cursor cursor) { next_frame().cursor = cursor; }
  void set_seen(bool is_seen) { next_frame().is_seen = is_seen; }
  void set_kernel(Kernel kernel);
  /// From now on, gives the demo only as much work as keeps a window responsive.
  void pace();
  /// From now on, times each kernel in the next step and in a sample of the later ones, and lists them in report().
  void time_kernels();

  /// Throws Unavailable if the current settings will not fit into memory. step() calls this itself.
  void require_memory();
  /// Maps the canvas, steps the demo and unmaps, without waiting for the device.
  void step(Size size, double time, bool paused = false);
  /// Waits for the last step to finish, and returns how long it took.
  [[nodiscard]] StepTimes times() const;
  /// The work that the last step did, per second of kernel time.
  [[nodiscard]] double rate() const;

  Readouts report(double rate);
  void verify(Checks& checks) { demo().verify(frame(), canvas_, checks); }
  void point(const Pointer& pointer);

  [[nodiscard]] std::optional<int> length() const { return demo().length(); }
  [[nodiscard]] Work work() const { return demo().work(); }
  [[nodiscard]] Canvas& canvas() { return canvas_; }
  [[nodiscard]] const Canvas& canvas() const { return canvas_; }
  /// Returns a copy of frame() for a view of `size`, without running a step.
  [[nodiscard]] Frame frame_of(Size size) const;

 private:
  void refresh(LiveSource::CompileMode mode_in_window);
  void update_pacer();
  void run_step();
  void paint_points();

  Canvas canvas_;
  Timer open_timer_;
  Timer kernel_timer_;
  Timer close_timer_;
  std::optional<Timer> paint_timer_;
  std::optional<Pacer> pacer_;
  std::vector<Value> paced_values_;  // the settings and files at which the pacer last measured
  std::vector<std::filesystem::path> paced_files_;
  Footprint checked_footprint_;
  bool has_fresh_times_ = false;
  bool times_kernels_ = false;
  int steps_until_timed_ = 0;
  std::vector<KernelTime> kernel_times_;  // of the last timed step that launched any
};

}  // namespace kernelscope
