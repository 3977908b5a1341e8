// Runs one compiled live file, frame after frame.
#pragma once

#include "app/core/demo.h"
#include "app/live/kernel_times.h"
#include "app/live/printout.h"

namespace kernelscope::live {

class Stage {
 public:
  /// `times` carry over from the program before an edit.
  Stage(std::unique_ptr<Program> program, std::string file_name, KernelTimes times);

  [[nodiscard]] Program& program() const { return *program_; }
  KernelTimes take_times() { return std::move(times_); }
  void restart();

  /// `inputs` describe the input. If either of these throws, the canvas keeps the last picture.
  void plan(const Frame& frame, PlanInputs inputs);
  void step(const Frame& frame, Canvas& canvas);
  /// As LiveSource::supervise.
  void supervise(const std::function<void()>& host_step);

  [[nodiscard]] Work work() const;
  [[nodiscard]] Readouts readouts() const;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks);
  Data results(const Canvas& canvas, std::string_view extension);
  /// A workload that times the frames after the first, because the first often only initializes the state.
  std::unique_ptr<Workload> workload(const Frame& frame, const PlanInputs& inputs);

  /// Runs `action` and, if it faults, explains the fault in terms of the user's source.
  void explain_faults(const std::function<void()>& action, const StdoutCapture* capture = nullptr);

 private:
  void choose_coarseness(const Frame& frame);

  std::unique_ptr<Program> program_;
  std::string file_name_;
  KernelTimes times_;
  Printout printout_;
  FencedMemory cpu_canvas_;
  std::string suspect_;  // the kernel that is running, where that is known
  std::optional<double> last_time_;
  Size last_size_;
  int coarseness_ = 1;
  bool is_planned_ = false;
  bool has_launched_ = false;  // in this step
};

}  // namespace kernelscope::live
