#include "app/demos/compute/align_checks.h"

#include <fmt/core.h>

#include <cmath>

#include "app/demos/compute/align_inputs.h"
#include "app/demos/compute/align_search.h"
#include "kernels/align/reference.h"
#include "kernels/runtime/random.h"

namespace kernelscope::align {
namespace {

constexpr std::size_t kCornerSide = 8192;

/// Compares the map's patches that lie wholly within `a` and `b`, and returns the reference's end for those.
End check_map(const Aligner& aligner, Bases a, Bases b, Checks& checks) {
  const Grid& grid = aligner.sweep().grid();
  const ScoreMap& map = grid.map;
  const std::size_t height = a.size() >> map.row_shift;
  const std::size_t width = b.size() >> map.column_shift;
  if (map.peaks == nullptr || height * width == 0) return reference_end(a, b, grid.scoring);
  Comparison peaks{.expected = std::vector<double>(height * width), .shape = {height, width}};
  const End end = reference_end(a, b, grid.scoring, [&](int row, std::span<const long> scores) {
    const std::size_t y = row >> map.row_shift;
    for (std::size_t x = 0; y < height && x < width; ++x) {
      const long peak = std::ranges::max(scores.subspan(x << map.column_shift, std::size_t{1} << map.column_shift));
      peaks.expected[(y * width) + x] = std::max(peaks.expected[(y * width) + x], static_cast<double>(peak));
    }
  });
  const std::vector<int> found = aligner.peaks().download();
  for (std::size_t i = 0; i < height * width; ++i) peaks.actual.push_back(found[(i / width * map.width) + (i % width)]);
  checks.compare(fmt::format("the map of {} by {} bases", a.size(), b.size()), std::move(peaks), 0);
  return end;
}

/// Adds the score that the alignment's CIGAR string earns, and the score that the aligner claims for it. A CIGAR string
/// that does not fit the sequences earns NaN.
void add_cigar_score(Bases a, Bases b, const Scoring& scoring, const Alignment& alignment, Comparison& scores) {
  const std::optional<long> score = score_again(a, b, scoring, alignment);
  scores.add(score ? static_cast<double>(*score) : NAN, alignment.end.score);
}

}  // namespace

Comparison compared(End actual, End expected) {
  return {.actual = {1.0 * actual.score, 1.0 * actual.a, 1.0 * actual.b},
          .expected = {1.0 * expected.score, 1.0 * expected.a, 1.0 * expected.b}};
}

void check_alignment(const Aligner& aligner, Bases a, Bases b, Checks& checks) {
  const Sweep& sweep = aligner.sweep();
  const Alignment alignment = aligner.alignment();
  if (sweep.is_done() && cells_of(a, b) <= kMaxCheckedCells) {
    checks.compare("the score and end", compared(alignment.end, check_map(aligner, a, b, checks)), 0);
  } else if (const std::size_t side = std::min<std::size_t>(sweep.square_done(), kCornerSide); side > 0) {
    const End corner = check_map(aligner, a.first(std::min(side, a.size())), b.first(std::min(side, b.size())), checks);
    checks.expect_within(
        "the first corner has nothing better", corner.beats(alignment.end), 0,
        fmt::format("the best score is {} at [{}, {}], but the reference finds {} at [{}, {}]", alignment.end.score,
                    alignment.end.a, alignment.end.b, corner.score, corner.a, corner.b));
  }
  if (!aligner.is_done()) return;
  Comparison score;
  add_cigar_score(a, b, sweep.grid().scoring, alignment, score);
  checks.compare("the CIGAR scored again", std::move(score), 0);
}

void check_random_pairs(const Frame& frame, Checks& checks) {
  constexpr int kPairs = 40;
  Random random(frame.seed);
  const auto below = [&](int bound) { return static_cast<int>(random.below(bound)); };
  Comparison ends{.shape = {kPairs, 3}};
  Comparison cigar_scores{.shape = {kPairs}};
  for (int pair = 0; pair < kPairs; ++pair) {
    std::vector<Base> a = random_bases(1 + below(1 + (pair * pair)), random.bits());
    std::vector<Base> b =
        pair % 2 == 0 ? random_bases(1 + below(1 + (pair * pair)), random.bits()) : relative_of(a, random.bits());
    if (pair % 3 == 2) a[random.below(a.size())] = b[random.below(b.size())] = kUnknown;
    const int scale = pair % 5 == 4 ? kMaxScore / 5 : 1;  // so that the two scores can differ by more than 127
    const Scoring scoring{scale * (1 + below(5)), -scale * below(6), scale * below(7), scale * below(4)};
    Aligner aligner(frame.device, frame.kernel, a, b, scoring);
    while (!aligner.is_done()) aligner.advance(kCellsInLaunch);
    const Comparison one = compared(aligner.alignment().end, reference_end(a, b, scoring));
    for (std::size_t i = 0; i < one.actual.size(); ++i) ends.add(one.actual[i], one.expected[i]);
    add_cigar_score(a, b, scoring, aligner.alignment(), cigar_scores);
  }
  checks.compare("random pairs' scores and ends", std::move(ends), 0);
  checks.compare("random pairs' CIGARs scored again", std::move(cigar_scores), 0);

  // The two matches tie, and a kernel that goes column by column meets the one that must lose first.
  const std::vector<Base> a{0, 1};
  const std::vector<Base> b{1, 0};
  Aligner tied(frame.device, frame.kernel, a, b, {});
  while (!tied.is_done()) tied.advance(kCellsInLaunch);
  checks.compare("a tie goes to the earlier row", compared(tied.alignment().end, reference_end(a, b, {})), 0);
}

void check_random_searches(const Frame& frame, Checks& checks) {
  constexpr int kSearches = 12;
  Random random(frame.seed, 1);
  const auto records = [&](std::size_t longest) {
    auto all = std::make_shared<std::vector<Sequence>>(1 + random.below(4));
    for (Sequence& record : *all) record.bases = random_bases(1 + random.below(longest), random.bits());
    return all;
  };
  Comparison winners{.shape = {kSearches, 4}};
  for (int i = 0; i < kSearches; ++i) {
    const std::size_t longest = i == 0 ? 2500 : 4 * i * i;  // short ones often tie
    const auto a = records(longest);
    const auto b = records(longest);
    std::array<double, 4> expected{-1};  // the score, the strand and the two records
    for (std::size_t index = 0; index < 2 * a->size() * b->size(); ++index) {
      const std::size_t strand = index / b->size() / a->size();
      const std::size_t in_a = index / b->size() % a->size();
      const std::size_t in_b = index % b->size();
      std::vector<Base> query = (*a)[in_a].bases;
      if (strand == 1)
        std::ranges::transform((*a)[in_a].bases, query.rbegin(), [](Base base) { return "\3\2\1\0"[base]; });
      const double score = reference_end(query, (*b)[in_b].bases, {}).score;
      if (score > expected[0])
        expected = {score, static_cast<double>(strand), static_cast<double>(in_a), static_cast<double>(in_b)};
    }
    Search search(frame.device, frame.kernel, a, b, Search::Strands::kBoth, {});
    while (!search.is_done()) search.advance(kCellsInLaunch);
    const Candidate& best = search.best();
    winners.add(best.aligner.alignment().end.score, expected[0]);
    winners.add(best.is_reverse, expected[1]);
    winners.add(static_cast<double>(best.a - a->data()), expected[2]);
    winners.add(static_cast<double>(best.b - b->data()), expected[3]);
  }
  checks.compare("the best of random records", std::move(winners), 0);
}

}  // namespace kernelscope::align
