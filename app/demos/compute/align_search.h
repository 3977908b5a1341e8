// Finds the best alignment over both strands and all pairs of records, a little at a time.
#pragma once

#include <memory>

#include "app/io/fasta.h"
#include "kernels/align/aligner.h"

namespace kernelscope::align {

/// One record of A, on one strand, against one record of B.
struct Candidate {
  /// The records must outlive it. It has a map of scores, for a picture, unless `map_side` is 0.
  Candidate(Device device, Kernel kernel, const Sequence& record_a, const Sequence& record_b, bool reverse,
            const Scoring& scoring, int map_side);

  const Sequence* a;
  const Sequence* b;
  bool is_reverse;
  std::vector<Base> strand;  // of A, as it is aligned
  Aligner aligner;
};

class Search {
 public:
  enum class Strands : std::uint8_t { kForward = 1, kBoth = 2 };
  using Records = std::shared_ptr<const std::vector<Sequence>>;

  /// Throws InputError if there are too many pairs.
  Search(Device device, Kernel kernel, Records a, Records b, Strands strands, const Scoring& scoring);

  /// The number of matrix cells in all the pairs of records, counting one strand only.
  static double cells_of(const std::vector<Sequence>& a, const std::vector<Sequence>& b);

  /// Fills about `cells` more cells of the next pair's matrix or, after the last pair, traces the best path back.
  /// Returns the number of cells processed.
  double advance(double cells);

  [[nodiscard]] bool is_done() const { return !sweeping_ && best_->aligner.is_done(); }
  [[nodiscard]] double fraction_swept() const;
  [[nodiscard]] double fraction_traced() const { return sweeping_ ? 0 : best_->aligner.fraction_traced(); }
  /// The best candidate so far. A tie goes to the forward strand, and then to the earlier record of A and of B.
  [[nodiscard]] const Candidate& best() const { return best_ ? *best_ : *sweeping_; }
  /// The one that is being swept if it has a map, or else the last that had one. At the end, the best.
  [[nodiscard]] const Candidate& shown() const { return *shown_; }

 private:
  void start_next();
  void sweep(const Sequence& a, const Sequence& b, bool is_reverse, bool has_map);

  Device device_;
  Kernel kernel_;
  Records a_;
  Records b_;
  Scoring scoring_;
  std::size_t count_;  // of candidates
  std::size_t next_ = 0;
  double all_cells_;
  double cells_done_ = 0;  // of those before the one that is being swept
  std::shared_ptr<Candidate> sweeping_;
  std::shared_ptr<Candidate> best_;
  std::shared_ptr<Candidate> shown_;
  int best_score_ = -1;
};

}  // namespace kernelscope::align
