#pragma once

#include "app/core/demo.h"
#include "kernels/align/aligner.h"

namespace kernelscope::align {

inline constexpr double kMaxCheckedCells = 3e8;  // for the reference
inline constexpr double kCellsInLaunch = 1e9;

inline double cells_of(Bases a, Bases b) { return static_cast<double>(a.size()) * static_cast<double>(b.size()); }
Comparison compared(End actual, End expected);

/// Compares the filled part of the matrix with the reference, or a corner of it if that would take too long, and
/// scores the CIGAR again.
void check_alignment(const Aligner& aligner, Bases a, Bases b, Checks& checks);
/// Checks seeded random pairs of sequences, from length 1 upward, with random scoring.
void check_random_pairs(const Frame& frame, Checks& checks);
/// Checks searches of seeded random sets of records against the reference's best result over every pair and strand.
void check_random_searches(const Frame& frame, Checks& checks);

}  // namespace kernelscope::align
