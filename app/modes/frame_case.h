#pragma once

#include "app/core/workload.h"
#include "app/gl/machine.h"

namespace kernelscope {

/// The cost of a frame itself: map, fill, unmap and draw 1920×1080 pixels, and wait for GL. Needs a context.
Case frame_case(const Machine& machine);

}  // namespace kernelscope
