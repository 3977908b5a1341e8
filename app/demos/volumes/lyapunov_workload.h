#pragma once

#include "app/core/workload.h"
#include "app/demos/volumes/lyapunov_checks.h"

namespace kernelscope::lyapunov {

std::unique_ptr<Workload> make_workload(Device device, const Orbit& orbit, const RateGrid& grid, Strictness strictness);

}  // namespace kernelscope::lyapunov
