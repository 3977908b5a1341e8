// Morton keys, which interleave the bits of three coordinates, so that sorting by them puts near things together. The
// sorted keys also describe a binary tree: a range of them splits where its highest differing bit changes.
#pragma once

#include <cstdint>

#include "kernels/sort/pass.h"

namespace kernelscope::sort {

using MortonPair = Pair<std::uint64_t>;

inline constexpr int kMortonCells = 1 << 21;

/// Each coordinate is below kMortonCells.
KS_HOST_DEVICE inline std::uint64_t morton_key(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const auto spread = [](std::uint64_t bits) {
    bits = (bits | (bits << 32U)) & 0x001F00000000FFFFULL;
    bits = (bits | (bits << 16U)) & 0x001F0000FF0000FFULL;
    bits = (bits | (bits << 8U)) & 0x100F00F00F00F00FULL;
    bits = (bits | (bits << 4U)) & 0x10C30C30C30C30C3ULL;
    return (bits | (bits << 2U)) & 0x1249249249249249ULL;
  };
  return (spread(x) << 2U) | (spread(y) << 1U) | spread(z);
}

/// Whether the node that holds the sorted keys `first` to `last` is its parent's left half. It joins the neighbour
/// whose key is more like its own. Ties between equal keys are broken by their indices.
KS_HOST_DEVICE inline bool is_left_half(const MortonPair* keys, int count, int first, int last) {
  if (first == 0 || last == count - 1) return first == 0;
  const std::uint64_t to_left = keys[first - 1].key ^ keys[first].key;
  const std::uint64_t to_right = keys[last].key ^ keys[last + 1].key;
  return to_left != to_right ? to_right < to_left : (last ^ (last + 1)) < (first ^ (first - 1));
}

}  // namespace kernelscope::sort
