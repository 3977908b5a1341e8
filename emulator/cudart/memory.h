// The memory that a program allocates, and the meaning of its pointers.
#pragma once

#include "emulator/cudart/api.h"

namespace kernelscope::emulator::cudart {

inline constexpr int kTextureAlignment = 512;  // also that of the rows from cudaMallocPitch
inline constexpr int kTexturePitchAlignment = 32;

inline Word total_memory() { return static_cast<Word>(machine().card.memory_gib) << 30U; }

/// These give the largest Word where they would overflow, and no allocation is that large.
inline Word saturating_product(Word a, Word b) { return a != 0 && b > ~Word{0} / a ? ~Word{0} : a * b; }
inline Word saturating_sum(Word a, Word b) { return a + b < a ? ~Word{0} : a + b; }

/// Throws if the card or the host has too little memory. A size of 0 gives a null pointer.
void* allocate(Region::Kind kind, Word bytes);
/// The stack trace of the call that allocated the memory starting at `address`; null if none is known.
const Callers* allocation_callers(Word address);
/// What cudaFree does.
void free_on_device(void* pointer);

/// The region that `pointer` points into; null if there is none, or if it has been freed.
const Region* region_holding(const void* pointer);

}  // namespace kernelscope::emulator::cudart
