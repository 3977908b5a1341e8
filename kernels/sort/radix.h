// What the kernels of a radix sort share. Each pass sorts the pairs by one 8-bit digit of their keys, from the lowest
// digit up. A pass keeps equal digits in the order that the passes before it made, so the last leaves all sorted.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/runtime/buffer.h"
#include "kernels/sort/pass.h"

namespace kernelscope::sort {

inline constexpr int kDigitBits = 8;
inline constexpr int kDigitValues = 1 << kDigitBits;
template <typename Key>
inline constexpr int kDigitsInKey = sizeof(Key);

// A larger tile writes longer stretches of each digit. This is the largest that fits Turing's shared memory.
inline constexpr int kRadixThreads = 384;
inline constexpr int kRadixBytesInThread = 128;
template <typename Key>
inline constexpr int kRadixPairsInThread = kRadixBytesInThread / sizeof(Pair<Key>);
/// The pairs that are counted and moved together.
template <typename Key>
inline constexpr int kRadixTile = kRadixThreads * kRadixPairsInThread<Key>;

/// A number for each value of a digit.
using DigitCounts = std::array<unsigned, kDigitValues>;

/// One launch moves the inputs [first, end), which are whole tiles.
template <typename Key>
struct RadixPass {
  const Pair<Key>* from;
  Pair<Key>* to;
  int count;
  int shift;  // of the digit, in bits
  int first;
  int end;
  DigitCounts* tiles;  // a row for each tile

  [[nodiscard]] KS_HOST_DEVICE unsigned digit_of(Key key) const {
    return static_cast<unsigned>(key >> shift) & (kDigitValues - 1);
  }
};

template <typename Key>
class RadixPasses {
 public:
  RadixPasses(Device device, int count);

  /// Returns how many passes there will be. The tuned kernel leaves out the digits on which all keys agree.
  int start(Kernel kernel, const Pair<Key>* input);
  /// The keys are sorted by this many of their lowest bits after so many passes.
  [[nodiscard]] int bits_after(int passes) const { return passes == 0 ? 0 : shifts_.at(passes - 1) + kDigitBits; }
  /// A pass's launches must come in order.
  void launch(int pass, const Pair<Key>* from, Pair<Key>* to, int first, int end);

 private:
  void find_shifts_on_cpu(const Pair<Key>* input);
  void find_shifts_on_gpu(const Pair<Key>* input);

  int count_;
  bool is_tuned_on_gpu_ = false;
  std::vector<int> shifts_;  // of each pass's digit
  Buffer<DigitCounts> tiles_;
  Buffer<DigitCounts> totals_;  // for each digit of the keys
  Buffer<unsigned> next_tile_;
  /// The tuned GPU kernel marks what it writes into `tiles_` with this bit, so that the next pass need not clear it.
  unsigned generation_ = 0;
  bool are_tiles_marked_ = false;  // whether all of `tiles_` has the last pass's mark
};

/// Cards before Turing have too little shared memory for a tile.
bool can_move_by_digit_tuned(Device device);
template <typename Key>
void count_digits_tuned(Device device, std::span<const Pair<Key>> pairs, DigitCounts* totals);
/// `totals` are those of the pass's digit. `next_tile` is 0 before a pass, and after it.
template <typename Key>
void move_by_digit_tuned(const RadixPass<Key>& pass, const DigitCounts* totals, unsigned* next_tile,
                         unsigned generation);

}  // namespace kernelscope::sort
