#pragma once

#include "app/core/workload.h"
#include "app/demos/nbody/checks.h"

namespace kernelscope::nbody {

/// Converts a count of interactions from Simulation::advance() to Work. The tree method's work is counted in bodies.
Work work_of(double interactions, int bodies, const Physics& physics);

/// A workload that times one simulation step.
std::unique_ptr<Workload> make_workload(Device device, std::span<const Body> bodies, Precision precision,
                                        const Physics& physics,
                                        Strictness strictness = Strictness::kAllowForCancellation);
std::vector<Case> standard_cases(const Frame& frame);

}  // namespace kernelscope::nbody
