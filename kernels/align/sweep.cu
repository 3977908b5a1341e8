#include "kernels/align/sweep.h"

#include <array>
#include <cmath>
#include <utility>

#include "kernels/runtime/for_each.h"

namespace kernelscope::align {
namespace {

// Roughly, in fp32 instructions.
constexpr double kTunedCellCost = 20;
constexpr double kSimpleCellCost = 200;

/// The simple kernel: a thread fills a small tile, row after row.
struct FillTile {
  Wave wave;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Grid& grid = wave.grid;
    const int strip = wave.first_strip + static_cast<int>(index);
    const Tile tile = grid.tile(strip, wave.diagonal - strip);
    std::array<Edge, kSmallTile> above;
    for (int x = 0; x < kSmallTile; ++x) above[x] = tile.above[x];
    grid.corners[strip] = above.back().score;
    End best = tile.ends[0];
    int corner = tile.corner;
    for (int y = 0; y < kSmallTile; ++y) {
      Edge left = tile.left[y];
      int diagonal = std::exchange(corner, left.score);
      for (int x = 0; x < kSmallTile; ++x) {
        const int row = tile.row + y;
        const int column = tile.column + x;
        const Cell cell(grid.scoring, diagonal + grid.scoring.of(grid.a[row], grid.b[column]), above[x], left);
        diagonal = above[x].score;
        above[x] = {cell.score, cell.gap_down};
        left = {cell.score, cell.gap_along};
        if (const End here{cell.score, row + 1, column + 1}; here.beats(best)) best = here;
        grid.map.mark(row, column, cell.score);
      }
      tile.right[y] = left;
    }
    for (int x = 0; x < kSmallTile; ++x) tile.bottom[x] = above[x];
    tile.ends[0] = best;
  }
};

void fill_wave(Device device, Kernel kernel, const Wave& wave) {
  if (kernel == Kernel::kSimple) {
    for_each(device, "align", wave.strips, FillTile{wave});
  } else if (!device.is_gpu()) {
    fill_on_cpu(wave);
  } else if constexpr (kBuiltWithCuda) {
    fill_tuned(wave);
  }
}

}  // namespace

void Sweep::start(Device device, Kernel kernel, const Grid& grid) {
  kernel_ = kernel;
  grid_ = grid;
  diagonal_ = strip_ = 0;
  grid_.strips_in_block = divide_up(strips(), kBlocksASide);
  grid_.tiles_in_block = divide_up(tiles_in_strip(), kBlocksASide);
  const std::size_t bottoms = std::size_t{1} * divide_up(strips(), grid_.strips_in_block) * grid.region.columns;
  const std::size_t rights = std::size_t{1} * divide_up(tiles_in_strip(), grid_.tiles_in_block) * grid.region.rows;
  edges_.grow_to(device, bottoms + rights);
  corners_.grow_to(device, strips());
  ends_.grow_to(device, static_cast<std::size_t>(strips()) * kEndsInStrip);
  ends_.fill_with_byte(0);
  grid_.bottoms = edges_.data();
  grid_.rights = edges_.data() + bottoms;
  grid_.corners = corners_.data();
  grid_.ends = ends_.data();
}

double Sweep::advance(double cells) {
  const Device device = edges_.device();
  const double in_tile = grid_.side * grid_.side;
  double done = 0;
  while (!is_done() && (done == 0 || done < cells)) {
    // The tiles of an anti-diagonal run in parallel on a GPU, so launching only some of them would save no time.
    const int end = std::min(diagonal_ + 1, strips());
    const double budget = device.is_gpu() ? end : std::max<double>(std::ceil((cells - done) / in_tile), cpu_threads());
    const bool is_simple = kernel_ == Kernel::kSimple;
    const Parts tiles{.count = static_cast<int>(std::min<double>(budget, end - strip_)),
                      .cost_each = in_tile * (is_simple ? kSimpleCellCost : kTunedCellCost),
                      .threads_each = is_simple ? 1.0 : kEndsInStrip};
    const auto filled = static_cast<int>(sizer_.launch_some(device, kernel_, tiles, [&](std::int64_t count) {
      fill_wave(device, kernel_, {grid_, diagonal_, strip_, static_cast<int>(count)});
    }));
    done += filled * in_tile;
    strip_ += filled;
    if (strip_ == end) strip_ = std::max(++diagonal_ - tiles_in_strip() + 1, 0);
  }
  return done;
}

End Sweep::best() const {
  End best;
  for (const End& end : ends_.download()) best = end.beats(best) ? end : best;
  return best;
}

Region Sweep::block_up_to(int row, int column) const {
  const Region& whole = grid_.region;
  const int block_row = (row - whole.row) / (grid_.strips_in_block * grid_.side);
  const int block_column = (column - whole.column) / (grid_.tiles_in_block * grid_.side);
  const int down = block_row * grid_.strips_in_block * grid_.side;
  const int along = block_column * grid_.tiles_in_block * grid_.side;
  const Edge* above = (down == 0 ? whole.above : grid_.bottom_of(block_row - 1)) + along;
  const Edge* left = (along == 0 ? whole.left : grid_.right_of(block_column - 1)) + down;
  const Edge* corner = down == 0 ? whole.corner : left - 1;
  return {whole.row + down,
          whole.column + along,
          round_up(row + 1 - whole.row - down, grid_.side),
          round_up(column + 1 - whole.column - along, grid_.side),
          above,
          left,
          along == 0 ? corner : above - 1};
}

}  // namespace kernelscope::align
