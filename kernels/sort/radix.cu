// The simple radix sort, which is also a good one for the CPU. A pass has three steps: count each tile's digits, add
// those counts up into the place where each tile's pairs of each digit go, and move the pairs there.
#include "kernels/sort/radix.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::sort {
namespace {

/// A thread for each tile.
template <typename Key>
struct CountTile {
  RadixPass<Key> pass;

  KS_HOST_DEVICE void operator()(std::size_t tile) const {
    const int first = static_cast<int>(tile) * kRadixTile<Key>;
    const int end = std::min(first + kRadixTile<Key>, pass.count);
    DigitCounts counts{};
    for (int i = first; i < end; ++i) ++counts[pass.digit_of(pass.from[i].key)];
    pass.tiles[tile] = counts;
  }
};

/// A thread for each value of the digit. It replaces each tile's count by the sum of the earlier tiles' counts.
struct SumEarlierTiles {
  std::span<DigitCounts> tiles;
  DigitCounts* totals;

  KS_HOST_DEVICE void operator()(std::size_t digit) const {
    unsigned sum = 0;
    for (DigitCounts& tile : tiles) {
      const unsigned count = tile[digit];
      tile[digit] = sum;
      sum += count;
    }
    (*totals)[digit] = sum;
  }
};

/// A thread for each tile. A pair goes after all those with a lower digit, and after the earlier ones with its own.
template <typename Key>
struct MoveTile {
  RadixPass<Key> pass;
  const DigitCounts* totals;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int first = pass.first + (static_cast<int>(index) * kRadixTile<Key>);
    const int end = std::min(first + kRadixTile<Key>, pass.count);
    DigitCounts places = pass.tiles[first / kRadixTile<Key>];
    unsigned lower = 0;
    for (int digit = 0; digit < kDigitValues; ++digit) {
      places[digit] += lower;
      lower += (*totals)[digit];
    }
    for (int i = first; i < end; ++i) {
      const Pair<Key> pair = pass.from[i];
      pass.to[places[pass.digit_of(pair.key)]++] = pair;
    }
  }
};

}  // namespace

template <typename Key>
RadixPasses<Key>::RadixPasses(Device device, int count)
    : count_(count),
      tiles_(device, divide_up(count, kRadixTile<Key>)),
      totals_(device, kDigitsInKey<Key>),
      next_tile_(device, 1) {}

template <typename Key>
void RadixPasses<Key>::find_shifts_on_cpu(const Pair<Key>* input) {
  Key differing = 0;
#pragma omp parallel for reduction(| : differing)
  for (int i = 0; i < count_; ++i) differing |= input[i].key ^ input[0].key;
  std::erase_if(shifts_, [&](int shift) { return (differing >> shift) % kDigitValues == 0; });
}

template <typename Key>
void RadixPasses<Key>::find_shifts_on_gpu(const Pair<Key>* input) {
  if (!are_tiles_marked_) {
    tiles_.fill_with_byte(0);
    next_tile_.fill_with_byte(0);
    generation_ = 0;
    are_tiles_marked_ = true;
  }
  totals_.fill_with_byte(0);
  if constexpr (kBuiltWithCuda) count_digits_tuned(totals_.device(), std::span(input, count_), totals_.data());
  const std::vector<DigitCounts> totals = totals_.download();
  std::erase_if(shifts_, [&](int shift) {
    return std::ranges::max(totals[shift / kDigitBits]) == static_cast<unsigned>(count_);
  });
}

template <typename Key>
int RadixPasses<Key>::start(Kernel kernel, const Pair<Key>* input) {
  if constexpr (kBuiltWithCuda)
    is_tuned_on_gpu_ = kernel == Kernel::kTuned && tiles_.device().is_gpu() && can_move_by_digit_tuned(tiles_.device());
  shifts_.clear();
  if (count_ < 2) return 0;
  for (int digit = 0; digit < kDigitsInKey<Key>; ++digit) shifts_.push_back(digit * kDigitBits);
  if (kernel == Kernel::kTuned) tiles_.device().is_gpu() ? find_shifts_on_gpu(input) : find_shifts_on_cpu(input);
  return static_cast<int>(shifts_.size());
}

template <typename Key>
void RadixPasses<Key>::launch(int pass, const Pair<Key>* from, Pair<Key>* to, int first, int end) {
  const Device device = tiles_.device();
  const RadixPass<Key> part{from, to, count_, shifts_.at(pass), first, end, tiles_.data()};
  DigitCounts* totals = totals_.data() + (part.shift / kDigitBits);
  are_tiles_marked_ = is_tuned_on_gpu_ && end == count_;
  if (is_tuned_on_gpu_) {
    if (first == 0) generation_ ^= 1U;
    if constexpr (kBuiltWithCuda) move_by_digit_tuned(part, totals, next_tile_.data(), generation_);
    return;
  }
  if (first == 0) {
    for_each(device, "count digits", tiles_.size(), CountTile<Key>{part});
    for_each(device, "sum counts", kDigitValues, SumEarlierTiles{tiles_.span(), totals});
  }
  for_each(device, "move by digit", divide_up(end - first, kRadixTile<Key>), MoveTile<Key>{part, totals});
}

template class RadixPasses<std::uint32_t>;
template class RadixPasses<std::uint64_t>;

}  // namespace kernelscope::sort
