#pragma once

#include <algorithm>
#include <vector>

#include "app/core/frame.h"
#include "app/core/readouts.h"
#include "app/demos/nbody/checks.h"

namespace kernelscope::nbody {

/// Measures the tree method's error against the direct sum. While the simulation runs it measures a few bodies at a
/// time, and shows the most recent results.
class ForceError {
 public:
  void measure(Simulation& simulation, int bodies, const Frame& frame) {
    constexpr int kFramesApart = 4;
    if (!frame.is_final && calls_++ % kFramesApart != 0) return;
    const double pairs = (frame.device.is_fast() ? 1e8 : 2e6) * (frame.is_final ? 200 : 1);
    const double most = frame.is_final ? kKept : kKept / 16.0;
    const std::vector<double> errors =
        simulation.force_errors(static_cast<int>(std::clamp(pairs / bodies, 1.0, most)), frame.seed + calls_);
    errors_.insert(errors_.begin(), errors.begin(), errors.end());
    errors_.resize(frame.is_final ? errors.size() : std::min(errors_.size(), kKept));
  }

  void add_to(Readouts& readouts) const {
    if (errors_.empty()) return;
    readouts.insert(readouts.end(), {{"force_error_median", "Force error, median", quantile(errors_, 0.5)},
                                     {"force_error_p99", "99th percentile", quantile(errors_, 0.99)},
                                     {"force_error_samples", "", static_cast<std::int64_t>(errors_.size())}});
  }

 private:
  static constexpr std::size_t kKept = 2048;

  std::vector<double> errors_;  // the latest first
  std::uint64_t calls_ = 0;
};

}  // namespace kernelscope::nbody
