// Decides how much of a demo's work fits into one frame of a window, so that no demo needs a clock.
#pragma once

#include "app/core/frame.h"

namespace kernelscope {

class Pacer {
 public:
  /// This leaves a software renderer time to draw at over 15 frames a second.
  static constexpr double kStepMs = 28;

  /// Calls `advance` until the work is finished or the step's time is used up, and returns the amount done. Until it
  /// has been told of a step's time, it does only the smallest piece.
  double run(Device device, const AdvanceWork& advance, WorkPriority priority);
  /// Takes the time of the whole step that has just ended, painting included, to size the next one.
  void record_step(double milliseconds);
  /// After a change of settings, one unit of work may take thousands of times longer than it did. So the next step
  /// starts with a small piece, and measures each piece before it asks for a larger one.
  void expect_new_speed() { is_speed_known_ = false; }

 private:
  double amount_in_step_ = 0;  // the work that fits into a step, at the last measured speed
  double last_amount_ = 0;
  bool is_speed_known_ = true;
  bool was_late_ = false;
  int steps_skipped_ = 0;
};

}  // namespace kernelscope
