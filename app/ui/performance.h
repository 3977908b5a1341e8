#pragma once

#include <vector>

#include "app/core/runner.h"

namespace kernelscope {

/// Frame figures, averaged over long enough to be read.
class Performance {
 public:
  static constexpr std::size_t kHistoryFrames = 120;

  struct Means {
    double frame_ms = 0;
    double transfer_ms = 0;
    double kernels_ms = 0;
    double draw_ms = 0;
    double rate = 0;  // the amount of work per second of kernel time

    [[nodiscard]] double frames_per_second() const { return frame_ms > 0 ? 1000 / frame_ms : 0; }
  };

  /// Returns whether the means have changed. A step that did no work leaves the kernels' figures as they were.
  bool record(double frame_ms, StepTimes step, double draw_ms, Work work);

  [[nodiscard]] const Means& means() const { return means_; }
  /// The figures of each recent frame, oldest first. They are not averaged, and have no rate.
  [[nodiscard]] const std::vector<Means>& history() const { return history_; }

 private:
  Means means_;
  Means sums_;  // with the amount of work in `rate`
  int frames_ = 0;
  int working_frames_ = 0;
  std::vector<Means> history_;
};

}  // namespace kernelscope
