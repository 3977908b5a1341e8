// Counts the memory transactions with which a GPU serves one warp's request. Both figures mean what they do in Nsight
// Compute.
#pragma once

#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

struct Transactions {
  int actual;
  int ideal;  // what the same bytes would need if they were contiguous
};

inline constexpr unsigned kSectorBytes = 32;

// In each of these, a lane that takes no part must have the offset of one that does.

/// Global memory is read and written in sectors of 32 bytes. A coalesced access touches as few as possible.
Transactions sectors_of(const Lanes<std::uint32_t>& offsets, unsigned bytes);
/// Shared memory has 32 banks, and successive words of 4 bytes lie in successive banks. In one wavefront each bank
/// serves one word, so a bank conflict costs further wavefronts.
Transactions wavefronts_of(const Lanes<std::uint32_t>& offsets, Mask lanes, unsigned bytes, bool writes);
/// Atomics on one address are serialized, so this counts the lanes at the address that has most.
Transactions atomic_conflicts_of(const Lanes<std::uint32_t>& offsets, Mask lanes);

}  // namespace kernelscope::emulator
