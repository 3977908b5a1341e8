// Slows down a job that has an end, so that it can be watched, and measures the rate at which it runs.
#pragma once

#include <functional>
#include <memory>

#include "app/core/frame.h"
#include "kernels/runtime/timer.h"

namespace kernelscope {

struct JobSize {
  double amount = 0;
  const char* unit = "";        // plural, such as "pairs"
  double nanoseconds_each = 1;  // roughly, on one CPU core
};

class JobSchedule {
 public:
  struct Job {
    JobSize size;
    double seconds;  // the least time that it should take to watch, or 0
    std::function<double()> fraction_done;
    /// Launches about `wanted` more work, and returns how much it was. It may round that up, as far as `limit`.
    std::function<double(double wanted, double limit)> advance;
  };

  /// How many frames a job takes without a window.
  static int frames(JobSize size, double seconds);

  JobSchedule() = default;
  /// For a job that starts at this frame.
  explicit JobSchedule(const Frame& frame) : last_time_(frame.time), timer_(std::make_unique<Timer>(frame.device)) {}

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
