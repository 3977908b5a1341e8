// Simulates the same bodies in the other floating-point precision, step for step, and measures how far the two
// simulations have diverged.
#pragma once

#include "app/core/frame.h"
#include "app/core/readouts.h"
#include "kernels/nbody/simulation.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope::nbody {

class Twin {
 public:
  /// Starts from the present state of `leader`.
  Twin(Device device, Precision precision, const Simulation& leader);

  /// As Simulation::advance() on `leader`, which waits whenever this one is behind.
  Progress advance(Simulation& leader, int steps, double interactions);
  /// Notes the distance between the two, if they are at the same step and it is a new one.
  void measure(Simulation& leader);
  void add_to(Readouts& readouts) const;
  [[nodiscard]] Simulation& simulation() { return *simulation_; }

 private:
  std::unique_ptr<Simulation> simulation_;
  Buffer<Vec3d> positions_;
  int steps_behind_ = 0;
  bool is_measured_ = false;
  double distance_ = 0;
  std::vector<double> history_;  // of the whole run, thinned as it grows
  std::int64_t measurements_ = 0;
  std::int64_t kept_apart_ = 1;
};

}  // namespace kernelscope::nbody
