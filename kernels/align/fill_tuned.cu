// The tuned Smith-Waterman kernel. One launch fills the tiles on one anti-diagonal of the score matrix. A warp fills
// one tile, and a block is four independent warps. Each lane keeps a band of rows in registers (16 rows of a large
// tile) and moves along them a column at a time. It stays one column behind the lane above, which passes down the
// scores it needs by warp shuffle. Shared memory holds the tile's top edge and the bases of its columns.
//
// The simple kernel gives a whole tile to one thread. Here 32 lanes work on it at once, and only its edges go to global
// memory. A DNA base is encoded as a word with one nonzero byte, so one dot-product instruction scores a match, and
// Hopper's DPX instructions do an addition and a maximum together. A cell costs about seven instructions.
//
// The kernel is limited by the integer units. The first and last anti-diagonals have too few tiles to fill the GPU.
#include <array>
#include <utility>

#include "kernels/align/grid.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::align {
namespace {

constexpr int kWarps = 4;  // one for each of a multiprocessor's schedulers

__device__ unsigned spread(Base base, unsigned weight) { return base == kUnknown ? 0 : weight << (8U * base); }

/// This kernel stores every score with the cost of opening a gap already subtracted, which saves an instruction. These
/// are the amounts to add to a score that is stored that way.
struct Terms {
  int extend;
  int open;
  int mismatch;
};

/// One lane's rows, at the column that it filled last.
template <int rows>
struct Band {
  std::array<unsigned, rows> bases;
  std::array<int, rows> opened;  // the score, less the cost of a gap's first base
  std::array<int, rows> gaps;
  int opened_above;

  /// Fills the next column, turns `edge` from its upper edge into its lower one, and returns its highest score.
  __device__ int advance(const Terms& terms, unsigned base, Edge& edge) {
    int diagonal = opened_above;
    int above = opened_above = edge.score;
    int highest = terms.open;
#pragma unroll
    for (int y = 0; y < rows; ++y) {
      const auto matched = static_cast<int>(__dp4a(bases[y], base, static_cast<unsigned>(diagonal)));
      diagonal = opened[y];
      gaps[y] = __viaddmax_s32(gaps[y], terms.extend, opened[y]);
      edge.gap = __viaddmax_s32(edge.gap, terms.extend, above);
      // A vertical gap is extended rather than opened again from itself, so `above` can leave it out. Then only one
      // instruction in each row depends on the row above.
      above = __viaddmax_s32_relu(matched, terms.mismatch, gaps[y]) + terms.open;
      opened[y] = __viaddmax_s32(edge.gap, terms.open, above);
      highest = max(highest, opened[y]);
    }
    edge.score = opened.back();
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
__global__ void __launch_bounds__(kWarps* kWarpSize) fill_kernel(Wave wave, Terms terms, int patch) {
  constexpr int kRows = side / kWarpSize;
  __shared__ Edge all_edges[kWarps][side + 1];  // the upper edge, which the last lane overwrites with the lower one
  __shared__ unsigned all_bases[kWarps][side + 1];
  const int warp = threadIdx.x / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  const int strip = wave.first_strip + (blockIdx.x * kWarps) + warp;
  if (strip >= wave.first_strip + wave.strips) return;
  Edge* edges = all_edges[warp];
  unsigned* bases = all_bases[warp];
  const Grid& grid = wave.grid;
  const Tile tile = grid.tile(strip, wave.diagonal - strip);
  const int first_row = lane * kRows;

  Band<kRows> band;
#pragma unroll
  for (int y = 0; y < kRows; ++y) {
    const int x = (y * kWarpSize) + lane;
    const Edge above = tile.above[x];
    const Edge left = tile.left[first_row + y];
    edges[x] = {above.score + terms.open, above.gap};
    bases[x] = spread(grid.b[tile.column + x], 1);
    band.bases[y] = spread(grid.a[tile.row + first_row + y], grid.scoring.match - grid.scoring.mismatch);
    band.opened[y] = left.score + terms.open;
    band.gaps[y] = left.gap;
  }
  const int opened_above = __shfl_up_sync(kAllLanes, band.opened.back(), 1);
  band.opened_above = lane == 0 ? tile.corner + terms.open : opened_above;
  __syncwarp();
  if (lane == 0) grid.corners[strip] = edges[side - 1].score - terms.open;

  End best = tile.ends[lane];
  int to_beat = max(best.score, 1) + terms.open;
  int patch_best = terms.open;
  int patch_end = patch - 1;
  Edge edge{};
  // Each column's base and upper edge are read one iteration early, to hide the latency of shared memory.
  Edge next_edge = edges[0];
  unsigned next_base = bases[0];
  for (int x = -lane, turn = 0; turn < side + kWarpSize - 1; ++x, ++turn) {
    edge = {__shfl_up_sync(kAllLanes, edge.score, 1), __shfl_up_sync(kAllLanes, edge.gap, 1)};
    __syncwarp();
    if (x < 0 || x >= side) continue;
    const unsigned base = std::exchange(next_base, bases[x + 1]);
    if (lane == 0) edge = std::exchange(next_edge, edges[x + 1]);
    const int highest = band.advance(terms, base, edge);
    if (lane == kWarpSize - 1) edges[x] = edge;
    patch_best = max(patch_best, highest);
    if (highest < to_beat && x != patch_end) continue;
    if (highest >= to_beat) {
      const End here{highest - terms.open, tile.row + first_row + band.first_row_with(highest) + 1,
                     tile.column + x + 1};
      if (here.beats(best)) best = here;
      to_beat = highest;
    }
    if (x == patch_end) {
      grid.map.mark(tile.row + first_row, tile.column + x, std::exchange(patch_best, terms.open) - terms.open);
      patch_end += patch;
    }
  }
  __syncwarp();
#pragma unroll
  for (int y = 0; y < kRows; ++y) {
    const int x = (y * kWarpSize) + lane;
    tile.bottom[x] = {edges[x].score - terms.open, edges[x].gap};
    tile.right[first_row + y] = {band.opened[y] - terms.open, band.gaps[y]};
  }
  tile.ends[lane] = best;
}

}  // namespace

void fill_tuned(const Wave& wave) {
  const Grid& grid = wave.grid;
  const Terms terms{-grid.scoring.gap_extend, -grid.scoring.first_gap(),
                    grid.scoring.first_gap() + grid.scoring.mismatch};
  const auto kernel = grid.side == kLargeTile ? fill_kernel<kLargeTile> : fill_kernel<kSmallTile>;
  launch("align", [&] {
    kernel<<<divide_up(wave.strips, kWarps), kWarps * kWarpSize>>>(wave, terms,
                                                                   std::min(1 << grid.map.column_shift, grid.side));
  });
}

}  // namespace kernelscope::align
