// The GPUs that the emulator can imitate, and their limits.
#pragma once

#include <array>
#include <span>
#include <string>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

using Dim3 = std::array<unsigned, 3>;

constexpr Word volume_of(Dim3 size) { return Word{size[0]} * size[1] * size[2]; }

// These limits are the same on every card.
inline constexpr int kWarpSize = 32;
inline constexpr unsigned kMaxBlockThreads = 1024;
inline constexpr Dim3 kMaxBlock{1024, 1024, 64};
inline constexpr Dim3 kMaxGrid{0x7FFFFFFF, 65535, 65535};
inline constexpr int kRegistersPerMultiprocessor = 65536;
inline constexpr int kDefaultSharedBytes = 48 << 10;  // a block may have more only if its kernel asks for that
inline constexpr int kMaxStackBytes = 512 << 10;      // of one thread

struct Card {
  int architecture;   // such as 89 for sm_89
  const char* model;  // a GPU of that architecture, whose multiprocessor count and memory size are used
  int multiprocessors;
  int memory_gib;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
  int shared_kib_per_multiprocessor;

  /// CUDA keeps this much of each block's shared memory for itself.
  [[nodiscard]] int reserved_shared_bytes() const { return architecture >= 80 ? 1024 : 0; }
  [[nodiscard]] int max_shared_bytes() const { return (shared_kib_per_multiprocessor << 10) - reserved_shared_bytes(); }
  /// How many blocks of this size can be resident on one multiprocessor (SM) at once, which decides the occupancy.
  /// `registers` is the number for each thread, or 0 if it is unknown.
  [[nodiscard]] int resident_blocks(Word threads, Word shared_bytes, int registers) const;
};

inline constexpr int kDefaultArchitecture = 89;

std::span<const Card> all_cards();
/// The newest card that is no newer than `architecture`, or else the oldest.
const Card& card_for(int architecture);

}  // namespace kernelscope::emulator
