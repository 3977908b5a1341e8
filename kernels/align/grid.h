// A region of the matrix, cut into square tiles. A tile needs only the edges above and to the left of it, so all tiles
// of one anti-diagonal can be filled at once. The edges of 4 × 4 blocks of tiles are kept, for the traceback.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/align/scoring.h"
#include "kernels/runtime/atomic.h"

namespace kernelscope::align {

inline constexpr int kSmallTile = 32;
inline constexpr int kLargeTile = 512;
inline constexpr int kBlocksASide = 4;
/// Each strip (row of tiles) keeps this many candidates for the end of the best alignment, one per lane, so that a warp
/// needs no reduction.
inline constexpr int kEndsInStrip = 32;

/// What a tile needs from one cell of its neighbour: the cell's score, and the best score that ends there in a gap
/// running across the edge.
struct alignas(8) Edge {
  int score;
  int gap;
};

/// The highest score in each patch of cells, for the picture. A patch's sides are powers of two.
struct ScoreMap {
  int* peaks = nullptr;  // null for no map
  int width = 0;
  int height = 0;
  int row_shift = 0;
  int column_shift = 0;

  [[nodiscard]] KS_HOST_DEVICE std::size_t index_of(int row, int column) const {
    return (static_cast<std::size_t>(row >> row_shift) * width) + (column >> column_shift);
  }
  KS_HOST_DEVICE void mark(int row, int column, int score) const {
    if (peaks != nullptr) atomic_max(peaks[index_of(row, column)], score);
  }
};

/// A rectangle of the matrix. Its sides are whole numbers of tiles, and its pointers are to device memory.
struct Region {
  int row = 0;
  int column = 0;
  int rows = 0;
  int columns = 0;
  const Edge* above = nullptr;
  const Edge* left = nullptr;
  const Edge* corner = nullptr;
};

/// An input edge may be the same memory as the matching output edge, so it must be read before that is written.
struct Tile {
  int row;
  int column;
  const Edge* above;
  const Edge* left;
  int corner;
  Edge* bottom;
  Edge* right;
  End* ends;
};

struct Grid {
  Region region;
  int side = kSmallTile;
  const Base* a = nullptr;
  const Base* b = nullptr;
  Scoring scoring;
  ScoreMap map;
  int strips_in_block = 1;
  int tiles_in_block = 1;   // along a strip
  Edge* bottoms = nullptr;  // a line for each row of blocks
  Edge* rights = nullptr;   // and for each column
  int* corners = nullptr;   // of each strip's next tile
  End* ends = nullptr;

  [[nodiscard]] KS_HOST_DEVICE Edge* bottom_of(int block) const {
    return bottoms + (static_cast<std::size_t>(block) * region.columns);
  }
  [[nodiscard]] KS_HOST_DEVICE Edge* right_of(int block) const {
    return rights + (static_cast<std::size_t>(block) * region.rows);
  }

  [[nodiscard]] KS_HOST_DEVICE Tile tile(int strip, int place) const {
    const int down = strip * side;
    const int along = place * side;
    const Edge* first_corner = strip == 0 ? region.corner : region.left + down - 1;
    return {region.row + down,
            region.column + along,
            (strip == 0 ? region.above : bottom_of((strip - 1) / strips_in_block)) + along,
            (place == 0 ? region.left : right_of((place - 1) / tiles_in_block)) + down,
            place == 0 ? first_corner->score : corners[strip],
            bottom_of(strip / strips_in_block) + along,
            right_of(place / tiles_in_block) + down,
            ends + (static_cast<std::size_t>(strip) * kEndsInStrip)};
  }
};

/// One launch: the tiles of an anti-diagonal that lie in `strips` strips from `first_strip` on.
struct Wave {
  Grid grid;
  int diagonal;
  int first_strip;
  int strips;
};

/// Gotoh's recurrence for one cell, from its three neighbours.
struct Cell {
  int score;
  int gap_down;
  int gap_along;

  KS_HOST_DEVICE Cell(const Scoring& scoring, int paired, Edge above, Edge left)
      : gap_down(std::max(above.gap - scoring.gap_extend, above.score - scoring.first_gap())),
        gap_along(std::max(left.gap - scoring.gap_extend, left.score - scoring.first_gap())) {
    const int gapped = std::max(gap_down, gap_along);
    const int afresh = std::max(paired, 0);
    score = std::max(afresh, gapped);
  }
};

void fill_on_cpu(const Wave& wave);
void fill_tuned(const Wave& wave);

}  // namespace kernelscope::align
