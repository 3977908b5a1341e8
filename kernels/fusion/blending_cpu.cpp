// As the tuned kernel, it passes over blocks that are out of sight. A block's voxels are projected in one loop that
// vectorises, and blended in another that cannot.
#include <array>

#include "kernels/fusion/blending.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::fusion {
namespace {

/// By value, so that the voxels' bytes cannot alias it.
KS_WIDE_SIMD void blend_block(Blending blending, int block) {
  const Vec3i place = blending.map.places[block];
  std::array<int, kBlockVoxels> pixels;
  std::array<float, kBlockVoxels> depths;
  for (int own = 0; own < kBlockVoxels; ++own) {
    const Sighting sighting = blending.sight(place, own);
    pixels[own] = sighting.pixel;
    depths[own] = sighting.depth;
  }
  for (int own = 0; own < kBlockVoxels; ++own) blending.blend(block, own, {pixels[own], depths[own]});
}

}  // namespace

void blend_on_cpu(const Blending& blending, int blocks) {
  const NamedLaunch named("blend");
#pragma omp parallel for schedule(dynamic, 32)
  for (int block = 0; block < blocks; ++block) {
    if (blending.may_reach(block)) blend_block(blending, block);
  }
}

}  // namespace kernelscope::fusion
