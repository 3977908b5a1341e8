// Fills a region of the matrix along its wavefront, in memory linear in the region's sides.
#pragma once

#include "kernels/align/grid.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/launch_sizer.h"

namespace kernelscope::align {

class Sweep {
 public:
  /// The caller sets the region, side, sequences, scoring and map of `grid`. Memory from an earlier start is reused.
  void start(Device device, Kernel kernel, const Grid& grid);
  /// Launches about `cells` more cells, and at least one tile, and returns how many.
  double advance(double cells);

  [[nodiscard]] bool is_done() const { return diagonal_ == strips() + tiles_in_strip() - 1; }
  /// All cells whose row and column are both below this are done.
  [[nodiscard]] int square_done() const { return (diagonal_ + 1) / 2 * grid_.side; }
  /// The tiles whose strip and place add up to less than this are done.
  [[nodiscard]] int diagonals_done() const { return diagonal_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The best end found so far. It waits for the device.
  [[nodiscard]] End best() const;
  /// After the sweep is done, returns the block that contains a cell, cut off after that cell's tile.
  [[nodiscard]] Region block_up_to(int row, int column) const;

 private:
  [[nodiscard]] int strips() const { return grid_.region.rows / grid_.side; }
  [[nodiscard]] int tiles_in_strip() const { return grid_.region.columns / grid_.side; }

  Kernel kernel_ = Kernel::kTuned;
  Grid grid_;
  int diagonal_ = 0;
  int strip_ = 0;
  Buffer<Edge> edges_;
  Buffer<int> corners_;
  Buffer<End> ends_;
  LaunchSizer sizer_;
};

}  // namespace kernelscope::align
