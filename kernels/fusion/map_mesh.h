#pragma once

#include "kernels/fusion/voxel_map.h"
#include "kernels/volume/mesh.h"

namespace kernelscope::fusion {

/// The map's surface in metres, with colors if it has any. It does not depend on the order of the blocks.
Mesh mesh_of(const MapCopy& map);

}  // namespace kernelscope::fusion
