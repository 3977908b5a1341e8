// A thread for each tile, which it fills an anti-diagonal at a time: those cells do not depend on each other, so they
// go into SIMD lanes. All arrays are indexed by row, with the row above the tile first.
#include <array>

#include "kernels/align/grid.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::align {
namespace {

using Column = std::array<int, kLargeTile + 1>;

KS_WIDE_SIMD void fill_tile(const Grid& grid, int strip, int place) {
  const Tile tile = grid.tile(strip, place);
  const Scoring scoring = grid.scoring;
  const int side = grid.side;
  std::array<Column, 3> scores;  // of the last three diagonals
  std::array<Column, 2> gaps_down;
  Column gaps_along;
  Column a;
  Column b_reversed;
  Column row_best;
  Column row_best_at;
  Column patch_best;
  for (int y = 1; y <= side; ++y) {
    a[y] = grid.a[tile.row + y - 1] == kUnknown ? -1 : grid.a[tile.row + y - 1];
    b_reversed[y] = grid.b[tile.column + side - y];
    gaps_along[y] = tile.left[y - 1].gap;
    row_best[y] = row_best_at[y] = patch_best[y] = 0;
  }
  grid.corners[strip] = tile.above[side - 1].score;
  const int patch = std::min(1 << grid.map.column_shift, side);

  scores[1][0] = tile.corner;
  for (int diagonal = 0; diagonal < (2 * side) - 1; ++diagonal) {
    int* now = scores[diagonal % 3].data();
    int* last = scores[(diagonal + 2) % 3].data();
    const int* before_last = scores[(diagonal + 1) % 3].data();
    int* down = gaps_down[diagonal % 2].data();
    int* last_down = gaps_down[(diagonal + 1) % 2].data();
    if (diagonal < side) {
      last[0] = tile.above[diagonal].score;
      last_down[0] = tile.above[diagonal].gap;
      last[diagonal + 1] = tile.left[diagonal].score;
    }
    const int first = std::max(diagonal + 2 - side, 1);
    const int end = std::min(diagonal + 1, side) + 1;
#pragma GCC ivdep
    for (int y = first; y < end; ++y) {
      const int pairing = a[y] == b_reversed[side - 1 - diagonal + y] ? scoring.match : scoring.mismatch;
      const Cell cell(scoring, before_last[y - 1] + pairing, {last[y - 1], last_down[y - 1]}, {last[y], gaps_along[y]});
      now[y] = cell.score;
      down[y] = cell.gap_down;
      gaps_along[y] = cell.gap_along;
      row_best_at[y] = std::max(row_best_at[y], cell.score > row_best[y] ? diagonal : 0);
      row_best[y] = std::max(row_best[y], cell.score);
      patch_best[y] = std::max(patch_best[y], cell.score);
    }
    if (diagonal >= side - 1) {
      tile.right[first - 1] = {now[first], gaps_along[first]};
      tile.bottom[first - 1] = {now[side], down[side]};
    }
    // The rows that have just reached the last column of a patch.
    for (int y = first + ((diagonal + 2 - first) & (patch - 1)); y < end; y += patch) {
      grid.map.mark(tile.row + y - 1, tile.column + diagonal + 1 - y, patch_best[y]);
      patch_best[y] = 0;
    }
  }
  for (int y = 1; y <= side; ++y) {
    const End end{row_best[y], tile.row + y, tile.column + row_best_at[y] + 2 - y};
    if (row_best[y] > 0 && end.beats(tile.ends[0])) tile.ends[0] = end;
  }
}

}  // namespace

void fill_on_cpu(const Wave& wave) {
  const NamedLaunch named("align");
#pragma omp parallel for if (wave.strips > 1)
  for (int strip = wave.first_strip; strip < wave.first_strip + wave.strips; ++strip)
    fill_tile(wave.grid, strip, wave.diagonal - strip);
}

}  // namespace kernelscope::align
