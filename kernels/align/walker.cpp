#include "kernels/align/walker.h"

#include <utility>

#include "kernels/runtime/memory.h"

namespace kernelscope::align {
namespace {

// Bit flags that record how a cell got its score.
constexpr unsigned kIsZero = 1;
constexpr unsigned kIsPaired = 2;
constexpr unsigned kEndsGapAlong = 4;
constexpr unsigned kOpensGapAlong = 8;
constexpr unsigned kOpensGapDown = 16;

std::vector<Edge> download(Device device, const Edge* edges, int count) {
  std::vector<Edge> copy(count);
  copy_bytes(device, copy.data(), edges, copy.size() * sizeof(Edge));
  return copy;
}

}  // namespace

Walker::Walker(Bases a, Bases b, const Scoring& scoring, End end)
    : a_(a), b_(b), scoring_(scoring), walked_{end, end.a, end.b}, is_done_(end.score == 0) {}

void Walker::record_choices(Device device, const Region& region, int rows, int columns) {
  std::vector<Edge> above = download(device, region.above, columns);
  const std::vector<Edge> lefts = download(device, region.left, rows);
  int corner = download(device, region.corner, 1).front().score;
  choices_.resize(static_cast<std::size_t>(rows) * columns);
  const Scoring scoring = scoring_;
  const Base* b = b_.data() + region.column;
  std::uint8_t* choice = choices_.data();
  for (int y = 0; y < rows; ++y) {
    const Base base = a_[region.row + y];
    Edge left = lefts[y];
    int diagonal = std::exchange(corner, left.score);
    for (Edge& upper : above) {
      const int paired = diagonal + scoring.of(base, b[&upper - above.data()]);
      const Cell cell(scoring, paired, upper, left);
      *choice++ = static_cast<std::uint8_t>((kIsZero * (cell.score == 0)) | (kIsPaired * (cell.score == paired)) |
                                            (kEndsGapAlong * (cell.score == cell.gap_along)) |
                                            (kOpensGapAlong * (cell.gap_along == left.score - scoring.first_gap())) |
                                            (kOpensGapDown * (cell.gap_down == upper.score - scoring.first_gap())));
      diagonal = upper.score;
      upper = {cell.score, cell.gap_down};
      left = {cell.score, cell.gap_along};
    }
  }
}

void Walker::take(char kind) {
  if (walked_.runs.empty() || walked_.runs.back().kind != kind) walked_.runs.push_back({0, kind});
  ++walked_.runs.back().length;
  walked_.before_a -= kind != 'D';
  walked_.before_b -= kind != 'I';
}

void Walker::cross(Device device, const Region& region) {
  const int columns = column() + 1 - region.column;
  record_choices(device, region, row() + 1 - region.row, columns);
  while (row() >= region.row && column() >= region.column) {
    const unsigned choice =
        choices_[(static_cast<std::size_t>(row() - region.row) * columns) + column() - region.column];
    if (gap_ == 0 && (choice & kIsZero) != 0) {
      is_done_ = true;
      return;
    }
    if (gap_ == 0 && (choice & kIsPaired) != 0) {
      take('M');
      continue;
    }
    if (gap_ == 0) gap_ = (choice & kEndsGapAlong) != 0 ? 'D' : 'I';
    take(gap_);
    if ((choice & (gap_ == 'D' ? kOpensGapAlong : kOpensGapDown)) != 0) gap_ = 0;
  }
  is_done_ = row() < 0 || column() < 0;
}

Alignment Walker::alignment() const {
  Alignment alignment = walked_;
  std::ranges::reverse(alignment.runs);
  return alignment;
}

}  // namespace kernelscope::align
