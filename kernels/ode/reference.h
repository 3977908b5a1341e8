// One model at a time in double precision, with the equations and the methods written out again.
#pragma once

#include <optional>
#include <vector>

#include "kernels/ode/problem.h"

namespace kernelscope::ode {

/// Disturbs a solution after each step, to show how far rounding could take it.
struct Jolt {
  double size = 0;          // relative
  bool alternates = false;  // from one component to the next
};

/// The state at `time`. Fixed steps are the problem's own. An adaptive problem is solved almost exactly or, with a
/// jolt, about as roughly as it asks. Steps come out of `budget`, and it gives nothing if that runs out.
std::optional<std::vector<double>> reference_state(const Problem& problem, double swept, double time, Jolt jolt,
                                                   double& budget);

/// The cable's exact solution, as a sum of its modes.
std::vector<double> cable_at(double coupling, double time);

}  // namespace kernelscope::ode
