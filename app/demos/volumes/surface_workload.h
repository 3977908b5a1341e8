#pragma once

#include "app/core/workload.h"
#include "kernels/isosurface/marcher.h"

namespace kernelscope::isosurface {

/// Times the step from `field`, which is on the device, to a mesh.
std::unique_ptr<Workload> make_workload(Buffer<float> field, Vec3i extent, float iso);

}  // namespace kernelscope::isosurface
