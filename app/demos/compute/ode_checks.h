#pragma once

#include "app/core/demo.h"
#include "kernels/ode/ensemble.h"

namespace kernelscope::ode {

/// Compares two things with the reference: the ensemble's current state, for the models whose state is predictable, and
/// the first steps of a new ensemble.
void check_ensemble(Device device, Kernel kernel, const Ensemble& ensemble, Checks& checks);
/// Closed forms, orders of convergence, dense against banded, stability, and models that fail.
void check_solvers(const Frame& frame, Checks& checks);

}  // namespace kernelscope::ode
