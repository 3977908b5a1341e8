#pragma once

#include "app/core/workload.h"
#include "app/gl/machine.h"

namespace kernelscope {

/// A frame of a galaxy at 1920×1080: map, paint its points, unmap, draw, and wait for GL. Needs a context and a GPU.
std::vector<Case> points_cases(const Machine& machine);

/// That work for any number of points and any view, on any device.
std::unique_ptr<Workload> points_workload(const Machine& machine, int count, Size view);

}  // namespace kernelscope
