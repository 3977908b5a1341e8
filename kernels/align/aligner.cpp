#include "kernels/align/aligner.h"

#include <bit>
#include <limits>

#include "kernels/runtime/errors.h"

namespace kernelscope::align {
namespace {

constexpr double kMaxCellsOnHost = kLargeTile * kLargeTile;

int shift_for(std::size_t length, int map_side) {
  return static_cast<int>(std::bit_width(map_side == 0 ? kLargeTile : (length - 1) / map_side));
}

/// Cells past a sequence's end match nothing, so they cannot beat the cell that they come from.
Buffer<Base> padded(Device device, Bases bases, int length) {
  Buffer<Base> buffer(device, length);
  buffer.fill_with_byte(kUnknown);
  copy_bytes(device, buffer.data(), bases.data(), bases.size());
  return buffer;
}

double area_of(const Region& region) { return static_cast<double>(region.rows) * region.columns; }

}  // namespace

Aligner::Aligner(Device device, Kernel kernel, Bases a, Bases b, const Scoring& scoring, int map_side)
    : kernel_(kernel), a_(a), b_(b), whole_{.scoring = scoring}, sweeps_(1) {
  if (std::min(a.size(), b.size()) * scoring.match > std::numeric_limits<int>::max() - (2 * kMaxScore))
    throw InputError("sequences this long could score more than 32 bits hold; lower --match");
  ScoreMap& map = whole_.map;
  map.row_shift = shift_for(a.size(), map_side);
  map.column_shift = shift_for(b.size(), map_side);
  // In a large tile, the rows that one lane holds all go into the same patch.
  const bool has_tall_patches = (kEndsInStrip << map.row_shift) >= kLargeTile;
  whole_.side = kernel == Kernel::kTuned && has_tall_patches ? kLargeTile : kSmallTile;
  const int rows = round_up(static_cast<int>(a.size()), whole_.side);
  const int columns = round_up(static_cast<int>(b.size()), whole_.side);
  padded_a_ = padded(device, a, rows);
  padded_b_ = padded(device, b, columns);
  whole_.a = padded_a_.data();
  whole_.b = padded_b_.data();
  zeros_ = Buffer<Edge>(device, std::max(rows, columns));
  zeros_.fill_with_byte(0);
  whole_.region = {0, 0, rows, columns, zeros_.data(), zeros_.data(), zeros_.data()};
  if (map_side > 0) {
    map.height = divide_up(rows, 1 << map.row_shift);
    map.width = divide_up(columns, 1 << map.column_shift);
    peaks_ = Buffer<int>(device, static_cast<std::size_t>(map.height) * map.width);
    map.peaks = peaks_.data();
  }
  restart();
}

void Aligner::restart() {
  if (whole_.map.peaks != nullptr) peaks_.fill_with_byte(0xFF);  // -1 is a patch that is not filled yet
  sweeps_.front().start(zeros_.device(), kernel_, whole_);
  depth_ = 0;
  cells_swept_ = 0;
  walker_.reset();
}

double Aligner::advance(double cells) {
  if (sweep().is_done()) return trace(cells);
  const double done = sweeps_.front().advance(cells);
  cells_swept_ += done;
  return done;
}

double Aligner::trace(double cells) {
  if (!walker_) {
    end_ = sweep().best();
    walker_.emplace(a_, b_, whole_.scoring, end_);
  }
  Walker& walker = *walker_;
  while (!walker.is_done()) {
    Sweep& sweep = sweeps_[depth_];
    if (!sweep.is_done()) return sweep.advance(cells);
    if (walker.row() < sweep.grid().region.row || walker.column() < sweep.grid().region.column) {
      --depth_;
      continue;
    }
    Grid block = whole_;
    block.region = sweep.block_up_to(walker.row(), walker.column());
    block.map = {.column_shift = shift_for(0, 0)};
    if (area_of(block.region) <= kMaxCellsOnHost) {
      walker.cross(zeros_.device(), block.region);
      return area_of(block.region);
    }
    if (++depth_ == sweeps_.size()) sweeps_.emplace_back();
    sweeps_[depth_].start(zeros_.device(), kernel_, block);
  }
  return 0;
}

double Aligner::fraction_swept() const { return cells_swept_ / area_of(whole_.region); }

double Aligner::fraction_traced() const {
  if (!walker_) return 0;
  return walker_->is_done() ? 1 : 1 - ((walker_->row() + 1.0) / end_.a);
}

Alignment Aligner::alignment() const {
  if (walker_) return walker_->alignment();
  const End end = sweep().best();
  return {end, end.a, end.b};
}

}  // namespace kernelscope::align
