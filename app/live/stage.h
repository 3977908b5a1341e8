// Runs one compiled live file, frame after frame.
#pragma once

#include "app/core/demo.h"
#include "app/live/array_view.h"
#include "app/live/background_work.h"
#include "app/live/kernel_times.h"
#include "app/live/printout.h"
#include "app/live/replay.h"

namespace kernelscope::live {

/// In a window, the emulator works on a thread of its own.
inline bool runs_in_background(const Frame& frame) { return frame.is_interactive() && !frame.device.is_gpu(); }

class Stage {
 public:
  /// `times` carry over from the program before an edit.
  Stage(std::unique_ptr<Program> program, std::string file_name, KernelTimes times);

  [[nodiscard]] Program& program() const { return *program_; }
  /// The outline of the frame that is on screen.
  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// Whether the emulator is still running a frame. While it is, plan() and program() must not be used.
  [[nodiscard]] bool is_busy() const { return background_ != nullptr; }
  /// Cancels a slow frame if its settings are out of date, or if it could run at a lower resolution.
  void cancel_if_slow(bool has_new_settings);
  KernelTimes take_times();
  void restart();

  /// Adds the size, the time and the rest of the frame.
  [[nodiscard]] PlanInputs with_frame(PlanInputs inputs, const Frame& frame) const;
  /// `inputs` describe the input. If either of these throws, the canvas keeps the last picture.
  void plan(const Frame& frame, PlanInputs inputs);
  void step(const Frame& frame, Canvas& canvas);
  /// As LiveSource::supervise.
  void supervise(const std::function<void()>& host_step);

  [[nodiscard]] bool has_frame() const { return outline_.launch_count > 0; }
  [[nodiscard]] Work work() const;
  [[nodiscard]] Readouts readouts() const;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks);
  Data results(const Canvas& canvas, std::string_view extension);
  /// A workload that times the frames after the first, because the first often only initializes the state.
  /// Call it under supervise().
  std::unique_ptr<Workload> workload(const Frame& frame, const PlanInputs& inputs);

  /// Runs `action` and, if it faults, explains the fault in terms of the user's source.
  void explain_faults(const std::function<void()>& action, const StdoutCapture* capture = nullptr);

 private:
  void choose_coarseness(const Frame& frame);
  void record_rate(BackgroundWork::Milliseconds taken);
  void time_launches(Device device, const std::function<void(const Program::Around&)>& launch_all);
  void launch_frame(Device device, std::span<std::byte> layer, bool waits);
  void emulate_frame(const PlanInputs& inputs);
  void show_emulated_frame(const Frame& frame, Canvas& canvas);
  void keep_picture(Canvas& canvas);
  /// Draws the arrays of a file that shows nothing itself.
  void show_arrays(const Frame& frame, Canvas& canvas);

  std::unique_ptr<Program> program_;
  std::string file_name_;
  KernelTimes times_;
  Printout printout_;
  FencedMemory cpu_canvas_;
  ArrayView array_view_;
  std::optional<Timer> launches_timer_;  // leaves out the fills and the array view
  double launches_ms_ = 0;
  Replay replay_;
  int frames_until_timed_ = 0;
  double timed_amount_ = 0;  // of work; a frame of another size is timed at once
  bool is_timing_guarded_ = false;
  bool has_timed_ = false;
  std::string running_kernel_;  // the kernel that is running, where that is known
  std::optional<double> last_time_;
  Outline outline_{};
  double work_per_second_ = 0;  // in the last frame, by wall time, which includes the guard's checks
  bool is_from_background_ = false;
  Size last_size_;
  int coarseness_ = 1;
  bool is_planned_ = false;
  bool has_launched_ = false;                   // in this step
  std::unique_ptr<BackgroundWork> background_;  // last, so that it stops before anything that it uses goes
};

}  // namespace kernelscope::live
