#include "kernels/align/reference.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace kernelscope::align {
namespace {

long score_of(Base a, Base b, const Scoring& scoring) { return a < 4 && a == b ? scoring.match : scoring.mismatch; }

}  // namespace

End reference_end(Bases a, Bases b, const Scoring& scoring,
                  const std::function<void(int, std::span<const long>)>& see_row) {
  constexpr long kImpossible = std::numeric_limits<long>::min() / 2;
  const long open = scoring.gap_open;
  const long extend = scoring.gap_extend;
  std::vector<long> best(b.size() + 1, 0);  // of alignments that end with the first i of A and the first j of B
  std::vector<long> in_insertion(b.size() + 1, kImpossible);
  End end;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    long in_deletion = kImpossible;
    long diagonal = 0;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      in_insertion[j] = std::max(in_insertion[j], best[j] - open) - extend;
      in_deletion = std::max(in_deletion, best[j - 1] - open) - extend;
      const long paired = std::exchange(diagonal, best[j]) + score_of(a[i - 1], b[j - 1], scoring);
      best[j] = std::max({0L, paired, in_insertion[j], in_deletion});
      if (best[j] > end.score) end = {static_cast<int>(best[j]), static_cast<int>(i), static_cast<int>(j)};
    }
    if (see_row) see_row(static_cast<int>(i) - 1, std::span(best).subspan(1));
  }
  return end;
}

std::optional<long> score_again(Bases a, Bases b, const Scoring& scoring, const Alignment& alignment) {
  long score = 0;
  std::size_t i = alignment.before_a;
  std::size_t j = alignment.before_b;
  for (const auto [length, kind] : alignment.runs) {
    const std::size_t next_i = i + (kind == 'D' ? 0 : length);
    const std::size_t next_j = j + (kind == 'I' ? 0 : length);
    if (length <= 0 || next_i > a.size() || next_j > b.size()) return std::nullopt;
    if (kind != 'M') score -= scoring.gap_open + (long{length} * scoring.gap_extend);
    for (int k = 0; kind == 'M' && k < length; ++k) score += score_of(a[i + k], b[j + k], scoring);
    i = next_i;
    j = next_j;
  }
  const bool arrives = std::cmp_equal(i, alignment.end.a) && std::cmp_equal(j, alignment.end.b);
  return arrives ? std::optional(score) : std::nullopt;
}

}  // namespace kernelscope::align
