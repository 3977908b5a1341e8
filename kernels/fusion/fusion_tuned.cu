// The tuned kernels that blend a depth frame into the voxel map and cast rays through the map. Neither uses shared
// memory.
//
// Blending gives each block of 8³ voxels to one thread block, with four voxels per thread. The thread block returns at
// once if the sensor cannot see its voxels, so the cost depends on what is in view, not on the size of the map.
//
// Casting uses one thread per ray, and gives each warp a patch of 8 × 4 pixels. Those rays search the same range of
// distances and pass through nearly the same voxels. A ray keeps its current voxel block in registers, which saves a
// hash-table lookup for each voxel. Each load depends on the one before, so memory latency limits casting.
#include "kernels/fusion/blending.h"
#include "kernels/fusion/casting.h"
#include "kernels/runtime/cuda_check.h"

namespace kernelscope::fusion {
namespace {

constexpr int kBlendThreads = 128;
constexpr int kTileThreads = kTileSide * kTileSide;

__global__ void __launch_bounds__(kBlendThreads) blend_kernel(Blending blending) {
  const auto block = static_cast<int>(blockIdx.x);
  if (!blending.may_reach(block)) return;
  const Vec3i place = blending.map.places[block];
#pragma unroll
  for (int first = 0; first < kBlockVoxels; first += kBlendThreads) {
    const int own = first + static_cast<int>(threadIdx.x);
    blending.blend(block, own, blending.sight(place, own));
  }
}

__global__ void __launch_bounds__(kTileThreads) cast_kernel(MapView map, CastView view) {
  const auto x = static_cast<int>((blockIdx.x * kTileSide) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * kTileSide) + threadIdx.y);
  if (x < view.camera.size.width && y < view.camera.size.height) view.hit(x, y) = cast_ray<true>(map, view, x, y);
}

}  // namespace

void blend_tuned(const Blending& blending, int blocks) {
  if (blocks == 0) return;
  launch("blend", [&] { blend_kernel<<<blocks, kBlendThreads>>>(blending); });
}

void cast_tuned(const MapView& map, const CastView& view) {
  launch("cast", [&] {
    cast_kernel<<<dim3(view.tiles().width, view.tiles().height), dim3(kTileSide, kTileSide)>>>(map, view);
  });
}

}  // namespace kernelscope::fusion
