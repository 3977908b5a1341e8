#pragma once

#include "app/core/demo.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope::nbody {

/// The present accelerations against a serial sum. Adds no check before the first sum has ended.
void check_forces(const Simulation& simulation, Precision precision, double softening, Checks& checks);

/// What is shown against the bodies.
void check_points(const Simulation& simulation, const std::vector<Vec4f>& points, Checks& checks);

/// The leapfrog against a serial one, a Kepler orbit, conserved momentum and energy, and sums done in parts.
void check_dynamics(Precision precision, Trials& trials);

}  // namespace kernelscope::nbody
