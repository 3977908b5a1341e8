#pragma once

#include "app/core/workload.h"
#include "app/demos/volumes/footage.h"

namespace kernelscope::fusion {

/// Times allocating, fusing and casting a frame, over a few of the footage's in turn.
std::unique_ptr<Workload> make_workload(Device device, const Footage& footage, float voxel_size);

}  // namespace kernelscope::fusion
