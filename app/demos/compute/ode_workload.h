#pragma once

#include "app/core/workload.h"
#include "kernels/ode/problem.h"

namespace kernelscope::ode {

std::unique_ptr<Workload> make_workload(Device device, const Problem& problem);

}  // namespace kernelscope::ode
