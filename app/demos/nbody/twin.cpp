#include "app/demos/nbody/twin.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kernelscope::nbody {
namespace {

constexpr std::size_t kPlotted = 240;

}  // namespace

Twin::Twin(Device device, Precision precision, const Simulation& leader) {
  const std::vector<Body> bodies = leader.bodies();
  simulation_ = Simulation::make(device, precision, bodies);
  positions_ = Buffer<Vec3d>(device, bodies.size());
}

Progress Twin::advance(Simulation& leader, int steps, double interactions) {
  Progress progress;
  if (steps_behind_ == 0) {
    progress = leader.advance(steps, interactions / 2);
    steps_behind_ = progress.steps;
  }
  if (steps_behind_ == 0) return progress;
  const Progress twin_progress =
      simulation_->advance(steps_behind_, std::max(interactions - progress.interactions, progress.interactions));
  steps_behind_ -= twin_progress.steps;
  is_measured_ = false;
  return {progress.steps, progress.interactions + twin_progress.interactions};
}

void Twin::measure(Simulation& leader) {
  if (steps_behind_ > 0 || is_measured_) return;
  is_measured_ = true;
  simulation_->locate(positions_.span());
  distance_ = leader.rms_distance_from(positions_.span());
  if (distance_ == 0 || measurements_++ % kept_apart_ != 0) return;
  history_.push_back(distance_);
  if (history_.size() < kPlotted) return;
  for (std::size_t i = 0; i < kPlotted / 2; ++i) history_[i] = history_[2 * i];
  history_.resize(kPlotted / 2);
  kept_apart_ *= 2;
}

void Twin::add_to(Readouts& readouts) const {
  readouts.insert(readouts.end(), {{"", "", "fp32 left, fp64 right"}, {"parting", "Distance apart, RMS", distance_}});
  if (history_.empty()) return;
  const auto [low, high] = std::ranges::minmax(history_);
  std::vector<float> decades;
  decades.reserve(history_.size());
  for (const double distance : history_) decades.push_back(static_cast<float>(std::log10(distance / low)));
  readouts.push_back(
      {"", fmt::format("From {:.0e} to {:.0e}, log scale", low, high), decades, "", Readout::Tint::kBlue});
}

}  // namespace kernelscope::nbody
