// How a GPU serves one warp's request. Both figures mean what they do in Nsight Compute.
#pragma once

#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

struct Transactions {
  int actual;
  int ideal;  // for the same bytes, if they lay side by side
};

inline constexpr unsigned kSectorBytes = 32;

// In each of these, a lane that takes no part must have the offset of one that does.

/// Global memory is read and written in sectors.
Transactions sectors_of(const Lanes<std::uint32_t>& offsets, unsigned bytes);
/// Shared memory has 32 banks, which hold one word after another in turn. In a wavefront each gives one word.
Transactions wavefronts_of(const Lanes<std::uint32_t>& offsets, Mask lanes, unsigned bytes, bool writes);
/// Atomics on one address take turns. This is the most lanes that have one address.
Transactions turns_of(const Lanes<std::uint32_t>& offsets, Mask lanes);

}  // namespace kernelscope::emulator
