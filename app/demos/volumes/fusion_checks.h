#pragma once

#include "app/core/checks.h"
#include "app/demos/volumes/depth_sequence.h"
#include "kernels/fusion/caster.h"

namespace kernelscope::fusion {

/// The median difference, in meters, between a frame's depths and the `hits` of rays cast from that frame's sensor.
double median_error_from(const DepthFrame& frame, std::span<const Hit> hits);

/// The median distance, in meters, from the rays' hits to the built-in scene.
double distance_to_scene(const Pinhole& camera, std::span<const Hit> hits);

/// `last` was fused into `map` after `before`, which may be the same frame.
void check_map(Kernel kernel, const VoxelMap& map, const DepthSequence& sequence, const DepthFrame& before,
               const DepthFrame& last, Checks& checks);

}  // namespace kernelscope::fusion
