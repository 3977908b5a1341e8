#include "emulator/analysis/transactions.h"

#include <algorithm>

#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {
namespace {

constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

/// Returns one lane of `among` for each distinct offset: the first that has it. The lowest `ignored_bits` of the
/// offsets do not count. Comparing a lane with all the others in vector code is quicker than sorting them.
KS_VECTORIZED Mask first_to_have_each(const Lanes<std::uint32_t>& offsets, Mask among, int ignored_bits) {
  Mask first = 0;
  while (among != 0) {
    const std::uint32_t value = offsets[std::countr_zero(among)];
    first |= among & -among;
    Mask same = 0;
    for (int lane = 0; lane < kWarpSize; ++lane)
      same |= kLaneBits[lane] & -static_cast<Mask>((offsets[lane] ^ value) >> ignored_bits == 0);
    among &= ~same;
  }
  return first;
}

/// Whether each lane has the same address as its partner `lane ^ apart`, wherever both take part.
bool share_in_pairs(const Lanes<std::uint32_t>& offsets, Mask lanes, int apart) {
  bool share = true;
  for_lanes(lanes,
            [&](int lane) { share &= !has_lane(lanes, lane ^ apart) || offsets[lane] == offsets[lane ^ apart]; });
  return share;
}

}  // namespace

Transactions sectors_of(const Lanes<std::uint32_t>& offsets, unsigned bytes) {
  const Mask distinct = first_to_have_each(offsets, kAllLanes, 0);
  return {std::popcount(first_to_have_each(offsets, distinct, std::countr_zero(kSectorBytes))),
          static_cast<int>(align_up(Word{bytes} * std::popcount(distinct), kSectorBytes) / kSectorBytes)};
}

Transactions wavefronts_of(const Lanes<std::uint32_t>& offsets, Mask lanes, unsigned bytes, bool writes) {
  // A wavefront carries 128 bytes, so wide accesses are served half or a quarter of a warp at a time. Twice as many
  // lanes fit if they read, and share their addresses in pairs.
  const unsigned width = std::max(bytes, kBankBytes);
  int group = static_cast<int>(kBanks * kBankBytes / width);
  if (group < kWarpSize && !writes && (share_in_pairs(offsets, lanes, 1) || share_in_pairs(offsets, lanes, 2)))
    group *= 2;
  Transactions sum{0, 0};
  for (int first = 0; first < kWarpSize; first += group) {
    const Mask served = lanes & static_cast<Mask>(low_bits(group) << first);
    std::array<int, kBanks> words{};
    for_lanes(first_to_have_each(offsets, served, std::countr_zero(width)),
              [&](int lane) { ++words[offsets[lane] / kBankBytes % kBanks]; });
    sum.actual += std::ranges::max(words);
    sum.ideal += served != 0 ? 1 : 0;
  }
  return sum;
}

Transactions atomic_conflicts_of(const Lanes<std::uint32_t>& offsets, Mask lanes) {
  int turns = 0;
  // Each round serves one lane at each address.
  for (; lanes != 0; ++turns) {
    const Mask served = first_to_have_each(offsets, lanes, 0);
    if (std::has_single_bit(served)) return {turns + std::popcount(lanes), 1};
    lanes &= ~served;
  }
  return {turns, 1};
}

}  // namespace kernelscope::emulator
