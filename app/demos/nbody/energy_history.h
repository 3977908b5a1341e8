#pragma once

#include <cmath>
#include <vector>

#include "app/core/readouts.h"

namespace kernelscope::nbody {

/// Tracks how far the total energy has drifted from its first value. A good integrator keeps the drift small.
class EnergyHistory {
 public:
  void record(double energy) {
    if (drifts_.empty()) first_ = energy;
    latest_ = energy;
    if (drifts_.size() == kPlotted) drifts_.erase(drifts_.begin());
    drifts_.push_back(static_cast<float>(drift()));
  }

  void add_to(Readouts& readouts) const {
    if (drifts_.empty()) return;
    readouts.insert(readouts.end(), {{"energy", "Energy", latest_},
                                     {"energy_drift", "Energy drift", drift()},
                                     {"energy_drifts", "Recent drift", drifts_}});
  }

 private:
  static constexpr std::size_t kPlotted = 240;

  /// The drift relative to the first energy, or the absolute drift if that energy was 0.
  [[nodiscard]] double drift() const { return (latest_ - first_) / (first_ == 0 ? 1 : std::abs(first_)); }

  double first_ = 0;
  double latest_ = 0;
  std::vector<float> drifts_;
};

}  // namespace kernelscope::nbody
