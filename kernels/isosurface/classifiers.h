// Two ways to find where the surface is. Each cuts the field into groups of samples, whose output is counted
// per group. A prefix sum of the counts then tells each group where to write. Both have these members:
//   groups()                   how many there are
//   visit(group, found)        calls found(point, crossed axes, inside corners) for each active point, in order
//   vertex(tallies, point, axis)  the index of the vertex on that edge
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/isosurface/tally.h"
#include "kernels/volume/field.h"

namespace kernelscope::isosurface {

KS_HOST_DEVICE inline int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

KS_HOST_DEVICE constexpr std::uint32_t bits_below(int place) { return (1U << static_cast<unsigned>(place)) - 1; }

/// The simple kernel: each sample is a group, and looks at its neighbours' values.
struct BySample {
  Field field;
  float iso;

  [[nodiscard]] std::size_t groups() const { return count_of(field.extent); }

  [[nodiscard]] KS_HOST_DEVICE bool is_in_grid(Vec3i point) const {
    return point.x < field.extent.x && point.y < field.extent.y && point.z < field.extent.z;
  }
  [[nodiscard]] KS_HOST_DEVICE bool is_inside(Vec3i point) const { return field.at(point) > iso; }
  [[nodiscard]] KS_HOST_DEVICE unsigned crossed_axes(Vec3i point) const {
    unsigned axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3i next = point + axis_step(axis);
      if (is_in_grid(next) && is_inside(next) != is_inside(point)) axes |= 1U << axis;
    }
    return axes;
  }

  template <typename Found>
  KS_HOST_DEVICE void visit(std::size_t group, const Found& found) const {
    const Vec3i point = point_in(field.extent, group);
    unsigned corners = 0;
    for (int corner = 0; corner < kCellCorners && is_in_grid(point + all_axes(1)); ++corner) {
      if (is_inside(point + corner_offset(corner))) corners |= 1U << corner;
    }
    const unsigned axes = crossed_axes(point);
    if (axes != 0 || (corners != 0 && corners != bits_below(kCellCorners))) found(point, axes, corners);
  }

  [[nodiscard]] KS_HOST_DEVICE std::uint32_t vertex(const Tally* tallies, Vec3i point, int axis) const {
    return tallies[index_in(field.extent, point)].vertices + count_bits(crossed_axes(point) & bits_below(axis));
  }
};

inline constexpr int kWordBits = 32;

/// The words that hold a bit for each sample of a field. Past the end of a row, its last sample repeats.
KS_HOST_DEVICE constexpr Vec3i word_extent(Vec3i extent) {
  return {divide_up(extent.x, int{kWordBits}), extent.y, extent.z};
}

/// The tuned kernel: a group is one word of 32 inside/outside bits. One XOR then tests 32 edges for a crossing, and a
/// population count gives a vertex's index within the group.
struct ByWord {
  const std::uint32_t* signs;
  Vec3i extent;  // in samples

  [[nodiscard]] std::size_t groups() const { return count_of(word_extent(extent)); }

  /// Bit i is for this corner of the word's cell i. The border repeats, so no edge that leaves the grid is crossed.
  [[nodiscard]] KS_HOST_DEVICE std::uint32_t corner_bits(Vec3i word, int corner) const {
    const Vec3i words = word_extent(extent);
    const Vec3i offset = corner_offset(corner);
    const std::uint32_t* own = signs + index_in(words, {word.x, std::min(word.y + offset.y, words.y - 1),
                                                        std::min(word.z + offset.z, words.z - 1)});
    if (offset.x == 0) return own[0];
    const std::uint32_t next = word.x + 1 < words.x ? own[1] : own[0] >> (kWordBits - 1);
    return (own[0] >> 1U) | (next << (kWordBits - 1));
  }
  [[nodiscard]] KS_HOST_DEVICE std::uint32_t crossed_bits(Vec3i word, int axis) const {
    return corner_bits(word, 0) ^ corner_bits(word, 1 << axis);
  }
  /// A mask of the word's samples: with `margin` 1, those at the first corner of a cell; with 0, all within the grid.
  [[nodiscard]] KS_HOST_DEVICE std::uint32_t present_bits(Vec3i word, int margin) const {
    if (word.y + margin >= extent.y || word.z + margin >= extent.z) return 0;
    const int left = extent.x - margin - (word.x * kWordBits);
    return left >= kWordBits ? UINT32_MAX : bits_below(left);
  }

  template <typename Found>
  KS_HOST_DEVICE void visit(std::size_t group, const Found& found) const {
    const Vec3i word = point_in(word_extent(extent), group);
    std::array<std::uint32_t, kCellCorners> corners{};
    std::uint32_t mixed = 0;
    for (int corner = 0; corner < kCellCorners; ++corner) {
      corners[corner] = corner_bits(word, corner);
      mixed |= corners[corner] ^ corners[0];
    }
    const std::uint32_t cells = present_bits(word, 1);
    const std::uint32_t owners = (corners[0] ^ corners[1]) | (corners[0] ^ corners[2]) | (corners[0] ^ corners[4]);
    for (std::uint32_t active = (mixed & cells) | (owners & present_bits(word, 0)); active != 0; active &= active - 1) {
      const int bit = count_bits(~active & (active - 1));
      unsigned inside = 0;
      for (int corner = 0; corner < kCellCorners; ++corner) inside |= ((corners[corner] >> bit) & 1U) << corner;
      const unsigned unlike = (inside & 1U) != 0 ? ~inside : inside;  // of corner 0
      found(Vec3i{(word.x * kWordBits) + bit, word.y, word.z}, ((unlike >> 1U) & 3U) | ((unlike >> 2U) & 4U),
            ((cells >> bit) & 1U) != 0 ? inside : 0);
    }
  }

  [[nodiscard]] KS_HOST_DEVICE std::uint32_t vertex(const Tally* tallies, Vec3i point, int axis) const {
    const Vec3i word{point.x / kWordBits, point.y, point.z};
    const std::uint32_t earlier = bits_below(point.x % kWordBits);
    std::uint32_t index = tallies[index_in(word_extent(extent), word)].vertices;
    for (int other = 0; other < 3; ++other) {
      index += count_bits(crossed_bits(word, other) & (other < axis ? (2 * earlier) + 1 : earlier));
    }
    return index;
  }
};

/// Fills the words of ByWord.
void find_signs_tuned(Field field, float iso, std::uint32_t* signs);

}  // namespace kernelscope::isosurface
