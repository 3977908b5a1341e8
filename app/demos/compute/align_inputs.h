#pragma once

#include "kernels/align/aligner.h"

namespace kernelscope::align {

std::vector<Base> random_bases(std::size_t length, std::uint64_t seed);
/// A mutated copy of `bases`, with substitutions, small gaps, a few large gaps, a repeat, and different ends.
std::vector<Base> relative_of(Bases bases, std::uint64_t seed);

}  // namespace kernelscope::align
