#pragma once

#include "app/core/workload.h"
#include "app/demos/nbody/checks.h"

namespace kernelscope::nbody {

/// What so many of Simulation::advance()'s interactions come to: a tree's work is counted in bodies.
Work work_of(double interactions, int bodies, const Physics& physics, Precision precision);

/// One step.
std::unique_ptr<Workload> make_workload(Device device, std::span<const Body> bodies, Precision precision,
                                        const Physics& physics,
                                        Strictness strictness = Strictness::kAllowForCancellation);
std::vector<Case> standard_cases(const Frame& frame);

}  // namespace kernelscope::nbody
