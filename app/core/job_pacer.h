// Spreads a job that has an end over frames, so that it can be watched, and measures the rate at which it runs.
#pragma once

#include <functional>
#include <memory>

#include "app/core/frame.h"
#include "kernels/runtime/timer.h"

namespace kernelscope {

class JobPacer {
 public:
  struct Job {
    Work size;       // of the whole job; its effort() is roughly nanoseconds on one CPU core
    double seconds;  // the least time that it should take to watch, or 0
    std::function<double()> fraction_done;
    /// Launches about this much more work, and returns how much it was.
    std::function<double(double)> advance;
  };

  /// How many frames a job takes without a window.
  static int frames(Work size, double seconds);
  /// Calls `piece` until it returns false, or just once in a window. Returns whether it did anything.
  static bool spread(const Frame& frame, const std::function<bool()>& piece);

  JobPacer() = default;
  /// For a job that starts at this frame.
  explicit JobPacer(const Frame& frame) : last_time_(frame.time), timer_(std::make_unique<Timer>(frame.device)) {}

  /// Runs the part of the job that is due in this frame. Returns whether there was any.
  bool step(const Frame& frame, const Job& job);
  /// Waits for the last step, and returns the work done per second over the whole job so far.
  double measure_rate();
  [[nodiscard]] double rate() const { return rate_; }
  [[nodiscard]] double amount_in_step() const { return amount_in_step_; }

 private:
  double fraction_due(const Frame& frame, const Job& job);
  void collect_time();

  int frames_done_ = 0;
  double fraction_due_ = 0;
  double last_time_ = 0;
  double amount_in_step_ = 0;
  double amount_ = 0;
  double milliseconds_ = 0;
  double rate_ = 0;
  std::unique_ptr<Timer> timer_;
  bool is_timing_ = false;
};

}  // namespace kernelscope
