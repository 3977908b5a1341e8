#include "app/demos/compute/align_checks.h"

#include <fmt/core.h>

#include "kernels/align/reference.h"
#include "kernels/runtime/random.h"

namespace kernelscope::align {
namespace {

constexpr double kAffordableCells = 3e8;
constexpr std::size_t kCornerSide = 8192;
constexpr double kCellsInLaunch = 1e9;

double cells_of(Bases a, Bases b) { return static_cast<double>(a.size()) * static_cast<double>(b.size()); }

Comparison compared(End actual, End expected) {
  return {.actual = {1.0 * actual.score, 1.0 * actual.a, 1.0 * actual.b},
          .expected = {1.0 * expected.score, 1.0 * expected.a, 1.0 * expected.b}};
}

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

bool scores_as_claimed(Bases a, Bases b, const Scoring& scoring, const Alignment& alignment) {
  return score_again(a, b, scoring, alignment) == alignment.end.score;
}

class WholeSweep final : public Workload {
 public:
  WholeSweep(Device device, std::vector<Base> a, std::vector<Base> b, const Scoring& scoring)
      : device_(device), a_(std::move(a)), b_(std::move(b)), scoring_(scoring) {}

  void run(Kernel kernel) override {
    std::unique_ptr<Aligner>& aligner = aligners_.at(static_cast<std::size_t>(kernel));
    if (!aligner) aligner = std::make_unique<Aligner>(device_, kernel, a_, b_, scoring_);
    aligner->restart();
    while (!aligner->sweep().is_done()) aligner->advance(kCellsInLaunch);
  }

  void verify(Kernel kernel, Checks& checks) override {
    run(kernel);
    Aligner& aligner = *aligners_.at(static_cast<std::size_t>(kernel));
    while (!aligner.is_done()) aligner.advance(kCellsInLaunch);
    check_alignment(aligner, a_, b_, checks);
    if (cells_of(a_, b_) <= kAffordableCells || cells_of(a_, b_) > kAffordableOnce * speed()) return;
    const Kernel other = kernel == Kernel::kTuned ? Kernel::kSimple : Kernel::kTuned;
    run(other);
    checks.compare("the score and end of the other kernel",
                   compared(aligner.alignment().end, aligners_.at(static_cast<std::size_t>(other))->alignment().end),
                   0);
  }

  [[nodiscard]] Work work() const override { return {cells_of(a_, b_), "cells"}; }
  [[nodiscard]] Demand demand() const override {
    constexpr double kInstructionsInCell = 7;
    return {static_cast<double>(a_.size() + b_.size()), work().amount * kInstructionsInCell};
  }
  [[nodiscard]] bool has_simple_kernel() const override { return cells_of(a_, b_) <= kAffordableCells * speed(); }

 private:
  static constexpr double kAffordableOnce = 4e9;

  /// Of the simple kernel, beside a CPU's.
  [[nodiscard]] double speed() const { return device_.is_gpu() ? 300 : 1; }

  Device device_;
  std::vector<Base> a_;
  std::vector<Base> b_;
  Scoring scoring_;
  std::array<std::unique_ptr<Aligner>, 2> aligners_;
};

}  // namespace

std::vector<Base> random_bases(std::size_t length, std::uint64_t seed) {
  Random random(seed);
  std::vector<Base> bases(length);
  for (Base& base : bases) base = static_cast<Base>(random.below(4));
  return bases;
}

std::vector<Base> relative_of(Bases bases, std::uint64_t seed) {
  Random random(seed, 1);
  std::vector<Base> relative;
  const auto place = [&](double share) { return static_cast<std::size_t>(share * static_cast<double>(bases.size())); };
  const auto invent = [&](std::size_t count) {
    for (; count > 0; --count) relative.push_back(static_cast<Base>(random.below(4)));
  };
  const auto copy = [&](double from, double to) {
    for (std::size_t i = place(from); i < place(to); ++i) {
      const double luck = random.uniform();
      if (luck < 0.004) invent(1 + random.below(6));
      if (luck > 0.996) i += random.below(6);
      luck > 0.5 && luck < 0.56 ? invent(1) : relative.push_back(bases[std::min(i, bases.size() - 1)]);
    }
  };
  copy(0.62, 0.72);
  copy(0.06, 0.34);
  invent(place(0.035));
  copy(0.34, 0.58);
  copy(0.63, 0.9);
  copy(0.2, 0.28);
  relative.resize(bases.size(), kUnknown);
  return relative;
}

void check_alignment(const Aligner& aligner, Bases a, Bases b, Checks& checks) {
  const Sweep& sweep = aligner.sweep();
  const Alignment alignment = aligner.alignment();
  if (sweep.is_done() && cells_of(a, b) <= kAffordableCells) {
    checks.compare("the score and end", compared(alignment.end, check_map(aligner, a, b, checks)), 0);
  } else if (const std::size_t side = std::min<std::size_t>(sweep.square_done(), kCornerSide); side > 0) {
    const End corner = check_map(aligner, a.first(std::min(side, a.size())), b.first(std::min(side, b.size())), checks);
    checks.expect_within("the first corner has nothing better", corner.beats(alignment.end), 0);
  }
  if (aligner.is_done())
    checks.expect_within("the CIGAR scored again", !scores_as_claimed(a, b, sweep.grid().scoring, alignment), 0);
}

void check_random_pairs(const Frame& frame, Checks& checks) {
  constexpr int kPairs = 40;
  Random random(frame.seed);
  const auto below = [&](int bound) { return static_cast<int>(random.below(bound)); };
  Comparison ends;
  int wrong_cigars = 0;
  for (int pair = 0; pair < kPairs; ++pair) {
    std::vector<Base> a = random_bases(1 + below(1 + (pair * pair)), random.bits());
    std::vector<Base> b =
        pair % 2 == 0 ? random_bases(1 + below(1 + (pair * pair)), random.bits()) : relative_of(a, random.bits());
    if (pair % 3 == 2) a[random.below(a.size())] = b[random.below(b.size())] = kUnknown;
    const Scoring scoring{1 + below(5), -below(6), below(7), below(4)};
    Aligner aligner(frame.device, frame.kernel, a, b, scoring);
    while (!aligner.is_done()) aligner.advance(kCellsInLaunch);
    const Comparison one = compared(aligner.alignment().end, reference_end(a, b, scoring));
    for (std::size_t i = 0; i < one.actual.size(); ++i) ends.add(one.actual[i], one.expected[i]);
    wrong_cigars += !scores_as_claimed(a, b, scoring, aligner.alignment());
  }
  checks.compare("random pairs' scores and ends", std::move(ends), 0);
  checks.expect_within("random pairs' CIGARs scored again", wrong_cigars, 0);
}

std::unique_ptr<Workload> make_workload(Device device, std::vector<Base> a, std::vector<Base> b,
                                        const Scoring& scoring) {
  return std::make_unique<WholeSweep>(device, std::move(a), std::move(b), scoring);
}

}  // namespace kernelscope::align
