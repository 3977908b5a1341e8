#pragma once

#include <functional>

#include "kernels/runtime/device.h"

namespace kernelscope {

struct Timing {
  double median_ms = 0;
  double lower_quartile_ms = 0;
  double upper_quartile_ms = 0;
  int runs = 0;
};

/// Warms up, then times at least seven runs, each by itself: with events if `clock` is a GPU, else by wall time.
/// `rewind` comes before each run, and is not timed.
Timing time_runs(Device clock, const std::function<void()>& run, const std::function<void()>& rewind = [] {});

}  // namespace kernelscope
