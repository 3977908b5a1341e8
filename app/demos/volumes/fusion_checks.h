#pragma once

#include "app/core/checks.h"
#include "app/demos/volumes/depth_sequence.h"
#include "kernels/fusion/caster.h"

namespace kernelscope::fusion {

/// How a cast from a frame's pose agrees with that frame.
struct CastBack {
  double median_error = 0;  // in metres, where both have a depth
  double share_missed = 0;  // of the measured pixels
};

CastBack cast_back(const DepthFrame& frame, std::span<const Hit> hits);

/// The median distance, in metres, from what was cast to the built-in scene.
double distance_to_scene(const Pinhole& camera, std::span<const Hit> hits);

/// `last` was fused into `map` after `before`, which may be the same frame.
void check_map(Kernel kernel, const VoxelMap& map, const DepthSequence& sequence, const DepthFrame& before,
               const DepthFrame& last, Checks& checks);

}  // namespace kernelscope::fusion
