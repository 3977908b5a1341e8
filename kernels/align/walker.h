// Follows the best alignment back from its end, through one small region after another, on the host.
#pragma once

#include <vector>

#include "kernels/align/grid.h"
#include "kernels/runtime/device.h"

namespace kernelscope::align {

class Walker {
 public:
  Walker(Bases a, Bases b, const Scoring& scoring, End end);

  /// Recomputes `region`, which contains the current cell, recording which neighbour each score came from. Then follows
  /// those records until the path leaves the region.
  void cross(Device device, const Region& region);

  [[nodiscard]] bool is_done() const { return is_done_; }
  /// The present cell.
  [[nodiscard]] int row() const { return walked_.before_a - 1; }
  [[nodiscard]] int column() const { return walked_.before_b - 1; }
  /// The part of the alignment that has been traced back so far.
  [[nodiscard]] Alignment alignment() const;

 private:
  void record_choices(Device device, const Region& region, int rows, int columns);
  void take(char kind);

  Bases a_;
  Bases b_;
  Scoring scoring_;
  Alignment walked_;  // with its runs last to first
  char gap_ = 0;      // 'I' or 'D' while inside one
  bool is_done_;
  std::vector<std::uint8_t> choices_;
};

}  // namespace kernelscope::align
