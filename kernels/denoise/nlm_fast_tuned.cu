// The tuned fast non-local means filter. All pixels of an 8×8 tile use the same 7×7 weights, computed at one pixel
// called the tile's leader. A block loads 8 × 4 tiles and their halo into shared memory. Eight threads work on each
// tile, so a warp has four tiles. First each thread computes one row of the weights into its registers. Then it filters
// one row of the tile's pixels, and gets the other rows of weights by warp shuffle.
//
// The simple kernel computes the weights again for every pixel; here they are computed once per tile. Along a row, one
// load from shared memory serves seven taps, so most of what remains is the three multiply-adds of each tap.
//
// The kernel is compute-bound: its limit is the rate at which the GPU issues instructions.
#include "kernels/denoise/gpu_taps.cuh"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {
namespace {

constexpr int kTilesAcross = 8;
constexpr int kTilesDown = 4;
constexpr int kBlockThreads = kTilesAcross * kTilesDown * kTileSide;
constexpr int kQuadPixels = 4;

// At the image's right or bottom edge, a tile's leader can be its first pixel.
constexpr int kMarginBefore = 2 * kReach;
using Pixels =
    SharedTile<kMarginBefore + (kTilesAcross * kTileSide) + kReach, kMarginBefore + (kTilesDown * kTileSide) + kReach>;

struct TileWeights {
  float own_row[kWindowSide];
  float total = 0;
  int similar_taps = 0;
};

/// Called by all eight threads of a tile; `leader` is in `shared`.
__device__ TileWeights weigh(const Pixels& shared, Position leader, int member, const Weighting& weighting) {
  const int dy = min(member - kReach, kReach);  // the eighth thread's row is not used
  int distances[kWindowSide] = {};
#pragma unroll
  for (int j = -kReach; j <= kReach; ++j) {
    const unsigned* own = &shared.pixels[leader.y + j][leader.x];
    const unsigned* others = &shared.pixels[leader.y + j + dy][leader.x];
#pragma unroll
    for (int i = -kReach; i <= kReach; ++i) {
#pragma unroll
      for (int dx = -kReach; dx <= kReach; ++dx) {
        distances[kReach + dx] = add_distance(distances[kReach + dx], own[i], others[i + dx]);
      }
    }
  }
  TileWeights weights;
#pragma unroll
  for (int i = 0; i < kWindowSide; ++i) {
    const int tap = tap_at(i - kReach, dy);
    weights.own_row[i] = power_of_two(kWeightExponent + weighting.exponent(tap, distances[i]));
    if (member < kWindowSide) {
      weights.total += weights.own_row[i];
      weights.similar_taps += distances[i] < weighting.cutoffs[tap];
    }
  }
#pragma unroll
  for (int distance = 1; distance < kTileSide; distance *= 2) {
    weights.total += __shfl_xor_sync(kAllLanes, weights.total, distance);
    weights.similar_taps += __shfl_xor_sync(kAllLanes, weights.similar_taps, distance);
  }
  return weights;
}

__global__ void __launch_bounds__(kBlockThreads)
    nlm_fast_kernel(FilterJob<Rgba8> job, const KS_GRID_CONSTANT Weighting weighting) {
  __shared__ Pixels shared;
  const Position block{static_cast<int>(blockIdx.x) * kTilesAcross * kTileSide,
                       job.first_row + (static_cast<int>(blockIdx.y) * kTilesDown * kTileSide)};
  const Position corner{block.x - kMarginBefore, block.y - kMarginBefore};
  shared.load<kBlockThreads>(job.in, corner);

  const int member = static_cast<int>(threadIdx.x % kTileSide);
  const Position tile = position_of(threadIdx.x / kTileSide, kTilesAcross);
  const int x = block.x + (tile.x * kTileSide);
  const int y = block.y + (tile.y * kTileSide) + member;
  const Position leader{tile_leader(x, job.in.width) - corner.x, tile_leader(y, job.in.height) - corner.y};
  const TileWeights weights = weigh(shared, leader, member, weighting);

  Vec3f sums[kTileSide] = {};
#pragma unroll
  for (int dy = -kReach; dy <= kReach; ++dy) {
    const unsigned* row = &shared.pixels[y + dy - corner.y][x - corner.x];
#pragma unroll
    for (int dx = -kReach; dx <= kReach; ++dx) {
      const float weight = __shfl_sync(kAllLanes, weights.own_row[kReach + dx], kReach + dy, kTileSide);
#pragma unroll
      for (int i = 0; i < kTileSide; ++i) sums[i] += weight * tiny_color_of(row[i + dx]);
    }
  }

  if (x >= job.in.width || y >= job.end_row) return;
#pragma unroll
  for (int i = 0; i < kTileSide; i += kQuadPixels) {
    const auto result = [&](unsigned pixel, int offset) {
      return result_of(weighting, pixel, sums[i + offset], weights.total, weights.similar_taps);
    };
    const uint4 quad = __ldg(reinterpret_cast<const uint4*>(&job.in.at(x + i, y)));
    reinterpret_cast<uint4&>(job.out.at(x + i, y)) = {result(quad.x, 0), result(quad.y, 1), result(quad.z, 2),
                                                      result(quad.w, 3)};
  }
}

}  // namespace

void nlm_fast_tuned(const FilterJob<Rgba8>& job, const Weighting& weighting) {
  const dim3 blocks(divide_up(job.in.width, kTilesAcross * kTileSide), divide_up(job.rows(), kTilesDown * kTileSide));
  launch("denoise", [&] { nlm_fast_kernel<<<blocks, kBlockThreads>>>(job, weighting); });
}

}  // namespace kernelscope
