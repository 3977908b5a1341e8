#pragma once

#include "app/core/demo.h"
#include "kernels/ode/ensemble.h"

namespace kernelscope::ode {

/// Compares two things with the reference: the ensemble's current state, for the models whose state is predictable, and
/// the first steps of a new ensemble.
void check_ensemble(Device device, Kernel kernel, const Ensemble& ensemble, Checks& checks);
/// Checks the solvers on problems whose exact solution is known. It also checks each one's order of convergence and
/// stability, that the dense and banded linear solvers agree, and that models which diverge or stall are marked.
void check_solvers(const Frame& frame, Checks& checks);

}  // namespace kernelscope::ode
