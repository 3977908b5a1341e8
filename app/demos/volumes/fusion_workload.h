#pragma once

#include "app/core/workload.h"
#include "app/demos/volumes/depth_sequence.h"

namespace kernelscope::fusion {

/// Times allocating, fusing and casting a frame, over a few of the sequence's in turn.
std::unique_ptr<Workload> make_workload(Device device, const DepthSequence& sequence, float voxel_size);

}  // namespace kernelscope::fusion
