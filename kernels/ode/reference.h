// One model at a time in double precision, with the equations and the methods written out again.
#pragma once

#include <optional>
#include <vector>

#include "kernels/ode/problem.h"

namespace kernelscope::ode {

/// Disturbs a solution after each step, to show how far rounding, or an adaptive step's error, could take it.
struct Jolt {
  double size = 0;          // relative
  bool alternates = false;  // from one component to the next
};

/// The state at `time`. Fixed steps are the problem's own; for an adaptive problem they are those of RK4, each within
/// `tolerance`. It takes its steps from `budget`, and gives nothing if that runs out.
std::optional<std::vector<double>> reference_state(const Problem& problem, double swept, double time, double tolerance,
                                                   Jolt jolt, double& budget);

/// The cable's exact solution, as a sum of its modes.
std::vector<double> cable_at(double coupling, double time);

}  // namespace kernelscope::ode
