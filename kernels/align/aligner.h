// Smith-Waterman with affine gaps: exact, and in linear memory. One sweep finds the best end. The traceback then sweeps
// again only the blocks that the path crosses, and in those only the blocks that it crosses, down to a size that the
// host can hold cell by cell. That costs about half as many cells again.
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
  /// Launches about `cells` more of the sweep or, once that is done, of the traceback; returns how many.
  double advance(double cells);

  [[nodiscard]] bool is_done() const { return walker_ && walker_->is_done(); }
  [[nodiscard]] const Sweep& sweep() const { return sweeps_.front(); }
  [[nodiscard]] double share_swept() const;
  [[nodiscard]] double share_traced() const;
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
  std::deque<Sweep> sweeps_;  // each of a block of the one before
  std::size_t depth_ = 0;
  double cells_swept_ = 0;
  End end_;
  std::optional<Walker> walker_;
};

}  // namespace kernelscope::align
