#include "app/demos/compute/align_search.h"

#include <fmt/core.h>

#include "kernels/runtime/errors.h"

namespace kernelscope::align {
namespace {

constexpr int kMapSide = 1024;
constexpr std::size_t kMaxPairs = 1 << 24;
/// A matrix with fewer cells than this is filled on the CPU and without a map of its scores, because setting up the map
/// or launching GPU kernels would take longer than the work itself.
constexpr double kSmallMatrix = 1e6;

double cells_between(const Sequence& a, const Sequence& b) {
  return static_cast<double>(a.bases.size()) * static_cast<double>(b.bases.size());
}

}  // namespace

Candidate::Candidate(Device device, Kernel kernel, const Sequence& record_a, const Sequence& record_b, bool reverse,
                     const Scoring& scoring, int map_side)
    : a(&record_a),
      b(&record_b),
      is_reverse(reverse),
      strand(reverse ? reverse_complement(a->bases) : a->bases),
      aligner(device, kernel, strand, b->bases, scoring, map_side) {}

Search::Search(Device device, Kernel kernel, Records a, Records b, Strands strands, const Scoring& scoring)
    : device_(device),
      kernel_(kernel),
      a_(std::move(a)),
      b_(std::move(b)),
      scoring_(scoring),
      count_(static_cast<std::size_t>(strands) * a_->size() * b_->size()),
      all_cells_(static_cast<int>(strands) * cells_of(*a_, *b_)) {
  if (a_->size() * b_->size() > kMaxPairs)
    throw PastLimit(fmt::format("{} by {} records is past the limit of {} pairs", a_->size(), b_->size(), kMaxPairs));
  start_next();
}

double Search::cells_of(const std::vector<Sequence>& a, const std::vector<Sequence>& b) {
  const auto length = [](const std::vector<Sequence>& records) {
    double sum = 0;
    for (const Sequence& record : records) sum += static_cast<double>(record.bases.size());
    return sum;
  };
  return length(a) * length(b);
}

void Search::sweep(const Sequence& a, const Sequence& b, bool is_reverse, bool has_map) {
  sweeping_ = std::make_shared<Candidate>(has_map ? device_ : Device::cpu(), kernel_, a, b, is_reverse, scoring_,
                                          has_map ? kMapSide : 0);
  if (has_map) shown_ = sweeping_;
}

void Search::start_next() {
  sweeping_.reset();
  while (next_ < count_) {
    const std::size_t index = next_++;
    const Sequence& a = (*a_)[index / b_->size() % a_->size()];
    const Sequence& b = (*b_)[index % b_->size()];
    const auto perfect_score = static_cast<std::int64_t>(std::min(a.bases.size(), b.bases.size())) * scoring_.match;
    if (perfect_score > best_score_) {
      sweep(a, b, index >= a_->size() * b_->size(), index == 0 || cells_between(a, b) > kSmallMatrix);
      return;
    }
    cells_done_ += cells_between(a, b);
  }
  shown_ = best_->aligner.peaks().size() > 0 ? best_ : shown_;
  if (shown_ == best_) return;
  // The best pair was small enough to be swept without a map of its scores, so it is swept again to get one to show.
  best_score_ = -1;
  sweep(*best_->a, *best_->b, best_->is_reverse, true);
}

double Search::advance(double cells) {
  if (!sweeping_) return best_->aligner.advance(cells);
  const double done = sweeping_->aligner.advance(cells);
  if (!sweeping_->aligner.sweep().is_done()) return done;
  cells_done_ += cells_between(*sweeping_->a, *sweeping_->b);
  if (const int score = sweeping_->aligner.alignment().end.score; score > best_score_) {
    best_score_ = score;
    best_ = sweeping_;
  }
  start_next();
  return done;
}

double Search::fraction_swept() const {
  if (!sweeping_) return 1;
  const double cells =
      cells_done_ + (sweeping_->aligner.fraction_swept() * cells_between(*sweeping_->a, *sweeping_->b));
  return std::min(cells / all_cells_, 1.0);
}

}  // namespace kernelscope::align
