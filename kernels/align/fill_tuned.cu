// A warp fills a tile. Each lane keeps 16 rows in registers and walks along them one column behind the lane above,
// from which a shuffle brings its upper edge, so the matrix never touches memory. A base is a word with one byte set,
// which makes a match's score a dot product; Hopper's DPX instructions then add and take a maximum in one. A cell
// costs about seven instructions. The integer units bound it, and the thin ends of the wavefront leave some idle.
#include <array>

#include "kernels/align/grid.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::align {
namespace {

__device__ unsigned spread(Base base, unsigned weight) { return base == kUnknown ? 0 : weight << (8U * base); }

/// One lane's rows, at the column that it filled last.
template <int rows>
struct Band {
  std::array<unsigned, rows> bases;
  std::array<int, rows> opened;  // the score, less the cost of a gap's first base
  std::array<int, rows> gaps;
  int opened_above;

  /// Fills the next column, turns `edge` from its upper edge into its lower one, and returns its highest score.
  __device__ int advance(const Scoring& scoring, unsigned base, Edge& edge) {
    const int first_gap = scoring.first_gap();
    int diagonal = opened_above;
    int above = opened_above = edge.score - first_gap;
    int highest = 0;
#pragma unroll
    for (int y = 0; y < rows; ++y) {
      const auto paired =
          static_cast<int>(__dp4a(bases[y], base, static_cast<unsigned>(diagonal + (first_gap + scoring.mismatch))));
      diagonal = opened[y];
      gaps[y] = __viaddmax_s32(gaps[y], -scoring.gap_extend, opened[y]);
      edge.gap = __viaddmax_s32(edge.gap, -scoring.gap_extend, above);
      edge.score = __vimax3_s32_relu(paired, gaps[y], edge.gap);
      above = opened[y] = edge.score - first_gap;
      highest = max(highest, edge.score);
    }
    return highest;
  }

  [[nodiscard]] __device__ int first_row_with(int opened_score) const {
    int row = 0;
#pragma unroll
    for (int y = rows - 1; y >= 0; --y) row = opened[y] == opened_score ? y : row;
    return row;
  }
};

template <int side>
__global__ void __launch_bounds__(kWarpSize) fill_kernel(Wave wave) {
  constexpr int kRows = side / kWarpSize;
  __shared__ Edge edges[side];  // the upper edge, which the last lane overwrites with the lower one
  __shared__ unsigned bases[side];
  const Grid& grid = wave.grid;
  const int lane = threadIdx.x;
  const int strip = wave.first_strip + blockIdx.x;
  const Tile tile = grid.tile(strip, wave.diagonal - strip);
  const int first_gap = grid.scoring.first_gap();
  const int first_row = lane * kRows;

  Band<kRows> band;
#pragma unroll
  for (int y = 0; y < kRows; ++y) {
    const int x = (y * kWarpSize) + lane;
    edges[x] = tile.above[x];
    bases[x] = spread(grid.b[tile.column + x], 1);
    band.bases[y] = spread(grid.a[tile.row + first_row + y], grid.scoring.match - grid.scoring.mismatch);
    const Edge left = tile.left[first_row + y];
    band.opened[y] = left.score - first_gap;
    band.gaps[y] = left.gap;
  }
  const int opened_above = __shfl_up_sync(kAllLanes, band.opened.back(), 1);
  band.opened_above = lane == 0 ? tile.corner - first_gap : opened_above;
  __syncwarp();
  if (lane == 0) grid.corners[strip] = edges[side - 1].score;

  End best = tile.ends[lane];
  int patch_best = 0;
  const int patch_mask = min(1 << grid.map.column_shift, side) - 1;
  Edge edge{};
  for (int x = -lane, turn = 0; turn < side + kWarpSize - 1; ++x, ++turn) {
    edge = {__shfl_up_sync(kAllLanes, edge.score, 1), __shfl_up_sync(kAllLanes, edge.gap, 1)};
    __syncwarp();
    if (x < 0 || x >= side) continue;
    if (lane == 0) edge = edges[x];
    const int highest = band.advance(grid.scoring, bases[x], edge);
    if (lane == kWarpSize - 1) edges[x] = edge;
    if (highest >= best.score) {
      const End here{highest, tile.row + first_row + band.first_row_with(highest - first_gap) + 1, tile.column + x + 1};
      if (here.beats(best)) best = here;
    }
    patch_best = max(patch_best, highest);
    if ((x & patch_mask) == patch_mask) {
      grid.map.mark(tile.row + first_row, tile.column + x, patch_best);
      patch_best = 0;
    }
  }
  __syncwarp();
#pragma unroll
  for (int y = 0; y < kRows; ++y) {
    tile.bottom[(y * kWarpSize) + lane] = edges[(y * kWarpSize) + lane];
    tile.right[first_row + y] = {band.opened[y] + first_gap, band.gaps[y]};
  }
  tile.ends[lane] = best;
}

}  // namespace

void fill_tuned(const Wave& wave) {
  const auto kernel = wave.grid.side == kLargeTile ? fill_kernel<kLargeTile> : fill_kernel<kSmallTile>;
  kernel<<<wave.strips, kWarpSize>>>(wave);
  check_launch("align");
}

}  // namespace kernelscope::align
