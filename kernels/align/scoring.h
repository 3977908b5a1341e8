// The types of a local alignment with affine gaps. The matrix has a row for each base of A and a column for each of B.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "kernels/runtime/portable.h"

namespace kernelscope::align {

/// 0 to 3 for A, C, G and T.
using Base = std::uint8_t;
using Bases = std::span<const Base>;
/// Any other letter, which does not even match itself.
inline constexpr Base kUnknown = 4;

/// The other strand, read in its own direction.
inline std::vector<Base> reverse_complement(Bases bases) {
  std::vector<Base> other(bases.rbegin(), bases.rend());
  for (Base& base : other) base = base == kUnknown ? kUnknown : static_cast<Base>(3 - base);
  return other;
}

inline constexpr int kMaxSequenceLength = 1 << 28;
/// The largest magnitude of a match or mismatch score. The tuned kernel stores their difference in one byte.
inline constexpr int kMaxScore = 127;

/// A gap of k bases costs gap_open + k × gap_extend.
struct Scoring {
  int match = 1;
  int mismatch = -3;
  int gap_open = 3;
  int gap_extend = 2;

  [[nodiscard]] KS_HOST_DEVICE int first_gap() const { return gap_open + gap_extend; }
  [[nodiscard]] KS_HOST_DEVICE int of(Base a, Base b) const { return a == b && a != kUnknown ? match : mismatch; }
  bool operator==(const Scoring&) const = default;
};

/// Where an alignment ends, counted from 1; all 0 if nothing matches.
struct End {
  int score = 0;
  int a = 0;
  int b = 0;

  /// Of equal scores, the one that ends first in A wins, and then first in B.
  [[nodiscard]] KS_HOST_DEVICE bool beats(const End& other) const {
    return score != other.score ? score > other.score : (a < other.a || (a == other.a && b < other.b));
  }
  bool operator==(const End&) const = default;
};

/// One run of a CIGAR string. M consumes a base of each sequence, I a base of A only, and D a base of B only.
struct Run {
  int length = 0;
  char kind = 'M';

  bool operator==(const Run&) const = default;
};

struct Alignment {
  End end;
  int before_a = 0;  // bases that come before it
  int before_b = 0;
  std::vector<Run> runs{};

  /// The number of bases before it and up to its end, on the forward strand of an A of that length.
  [[nodiscard]] std::pair<int, int> span_in_a(std::size_t length, bool is_reverse) const {
    const auto all = static_cast<int>(length);
    return is_reverse ? std::pair(all - end.a, all - before_a) : std::pair(before_a, end.a);
  }
  bool operator==(const Alignment&) const = default;
};

}  // namespace kernelscope::align
