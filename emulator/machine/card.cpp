#include "emulator/machine/card.h"

#include <algorithm>
#include <utility>

namespace kernelscope::emulator {
namespace {

constexpr std::array<Card, 7> kCards{{
    {75, "T4", 40, 16, 1024, 16, 64},
    {80, "A100", 108, 40, 2048, 32, 164},
    {86, "RTX 3060", 28, 12, 1536, 16, 100},
    {89, "RTX 4060", 24, 8, 1536, 24, 100},
    {90, "H100", 132, 80, 2048, 32, 228},
    {100, "B200", 148, 180, 2048, 32, 228},
    {120, "RTX 5060", 30, 8, 1536, 24, 100},
}};

}  // namespace

int Card::resident_blocks(Word threads, Word shared_bytes, int registers) const {
  if (threads == 0 || threads > kMaxBlockThreads || std::cmp_greater(shared_bytes, max_shared_bytes())) return 0;
  const Word warps = align_up(threads, kWarpSize) / kWarpSize;
  Word blocks = std::min<Word>(blocks_per_multiprocessor, threads_per_multiprocessor / kWarpSize / warps);
  // Shared memory and registers are handed out in fixed units, and each quarter of a multiprocessor has its own
  // registers.
  const Word shared = align_up(shared_bytes + reserved_shared_bytes(), architecture >= 80 ? 128 : 256);
  if (shared > 0) blocks = std::min(blocks, (static_cast<Word>(shared_kib_per_multiprocessor) << 10U) / shared);
  if (registers > 0) {
    const Word warps_in_quarter =
        kRegistersPerMultiprocessor / 4 / align_up(static_cast<Word>(registers) * kWarpSize, 256);
    blocks = std::min(blocks, 4 * warps_in_quarter / warps);
  }
  return static_cast<int>(blocks);
}

std::span<const Card> all_cards() { return kCards; }

const Card& card_for(int architecture) {
  const auto newer = std::ranges::upper_bound(all_cards().subspan(1), architecture, {}, &Card::architecture);
  return *(newer - 1);
}

}  // namespace kernelscope::emulator
