#pragma once

#include "app/core/demo.h"
#include "kernels/align/aligner.h"

namespace kernelscope::align {

std::vector<Base> random_bases(std::size_t length, std::uint64_t seed);
/// A copy with changed bases, small gaps, a few large ones, a repeat, and ends of its own.
std::vector<Base> relative_of(Bases bases, std::uint64_t seed);

/// Against the reference as much of the matrix as is filled and affordable, and the CIGAR against its score.
void check_alignment(const Aligner& aligner, Bases a, Bases b, Checks& checks);
/// Seeded pairs from length 1 up, with random scoring.
void check_random_pairs(const Frame& frame, Checks& checks);

/// Times the sweep that finds the score and the end.
std::unique_ptr<Workload> make_workload(Device device, std::vector<Base> a, std::vector<Base> b,
                                        const Scoring& scoring);

}  // namespace kernelscope::align
