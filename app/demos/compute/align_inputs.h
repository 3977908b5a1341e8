#pragma once

#include "kernels/align/aligner.h"

namespace kernelscope::align {

std::vector<Base> random_bases(std::size_t length, std::uint64_t seed);
/// A copy with changed bases, small gaps, a few large ones, a repeat, and ends of its own.
std::vector<Base> relative_of(Bases bases, std::uint64_t seed);

}  // namespace kernelscope::align
