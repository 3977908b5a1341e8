// Exact Smith-Waterman with affine gaps, in linear memory. One sweep over the matrix finds where the best alignment
// ends. The traceback then recomputes only the blocks of the matrix that the path crosses, and does the same within
// each of those, until a block is small enough for the host to store every cell. That adds about half as many cells
// again.
#pragma once

#include <deque>
#include <optional>

#include "kernels/align/sweep.h"
#include "kernels/align/walker.h"

namespace kernelscope::align {

class Aligner {
 public:
  /// The map has at most `map_side` patches a side, or is left out for 0. The sequences are on the host, are not
  /// empty, and must outlast it. Throws InputError if a score could overflow.
  Aligner(Device device, Kernel kernel, Bases a, Bases b, const Scoring& scoring, int map_side = 0);

  void restart();
  /// Launches about `cells` more cells of the sweep or, once that is done, of the traceback, and returns how many.
  double advance(double cells);

  [[nodiscard]] bool is_done() const { return walker_ && walker_->is_done(); }
  [[nodiscard]] const Sweep& sweep() const { return sweeps_.front(); }
  [[nodiscard]] double fraction_swept() const;
  [[nodiscard]] double fraction_traced() const;
  /// The best end so far, and what has been traced from it.
  [[nodiscard]] Alignment alignment() const;
  [[nodiscard]] const Buffer<int>& peaks() const { return peaks_; }

 private:
  double trace(double cells);

  Kernel kernel_;
  Bases a_;
  Bases b_;
  Grid whole_;
  Buffer<Base> padded_a_;
  Buffer<Base> padded_b_;
  Buffer<Edge> zeros_;
  Buffer<int> peaks_;
  std::deque<Sweep> sweeps_;  // each sweep covers one block of the previous sweep
  std::size_t depth_ = 0;
  double cells_swept_ = 0;
  End end_;
  std::optional<Walker> walker_;
};

}  // namespace kernelscope::align
