// Keeps the lanes of a warp together while they traverse the wide BVH.
#pragma once

#include "kernels/raytracer/wide_bvh.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::raytracer {

__device__ inline int count_lanes(bool condition) {
  return __popc(__ballot_sync(kAllLanes, static_cast<int>(condition)));
}

/// Goes on until at most `few` lanes are still traversing, so that the others can get new work and need not wait for
/// the slowest ray. Unfinished lanes carry on in the next call. The whole warp calls it.
template <typename Stops>
__device__ void traverse_together(WideTraversal& traversal, const WideBvhView& bvh, WideTraversal::Stack& stack,
                                  Stops stops, int few) {
  // Few nodes have a leaf that the ray hits, but those may have many. The warp does not wait while one lane tests all
  // its shapes. That lane sits out the next node instead, and carries on in the next round.
  constexpr int kShapesInRound = 2;
  do {
    if (traversal.has_node() && !traversal.has_shape()) traversal.test_node(bvh.nodes, stack);
#pragma unroll 1
    for (int i = 0; i < kShapesInRound && traversal.has_shape(); ++i) traversal.test_shape(bvh.listed.shapes, stops);
  } while (count_lanes(!traversal.has_ended()) > few);
}

}  // namespace kernelscope::raytracer
