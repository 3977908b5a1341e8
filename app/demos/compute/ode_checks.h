#pragma once

#include "app/core/demo.h"
#include "kernels/ode/ensemble.h"

namespace kernelscope::ode {

/// Against the reference: the ensemble as it stands, where that can be foretold, and the first steps of a new one.
void check_ensemble(Device device, Kernel kernel, const Ensemble& ensemble, Checks& checks);
/// Closed forms, orders of convergence, dense against banded, stability, and models that fail.
void check_solvers(const Frame& frame, Checks& checks);

}  // namespace kernelscope::ode
