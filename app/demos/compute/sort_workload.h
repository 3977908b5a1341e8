#pragma once

#include "app/core/workload.h"
#include "app/demos/compute/sort_keys.h"
#include "kernels/sort/sorter.h"

namespace kernelscope::sort {

std::unique_ptr<Workload> make_workload(Device device, TypedArray keys, Direction direction, Method method);

}  // namespace kernelscope::sort
