#pragma once

#include "app/core/workload.h"
#include "app/demos/compute/sort_keys.h"

namespace kernelscope::sort {

std::unique_ptr<Workload> make_workload(Device device, TypedArray keys, Direction direction);

}  // namespace kernelscope::sort
