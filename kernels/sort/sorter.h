// A stable sort of key and value pairs, lowest key first. To sort down, complement the keys.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "kernels/sort/radix.h"

namespace kernelscope::sort {

inline constexpr int kMaxPairs = 1 << 28;

enum class Method : std::uint8_t { kRadix, kMerge };

template <typename Key>
class Sorter {
 public:
  Sorter(Device device, int count, Method method);

  /// `input` is on the device, is not changed, and must last until the sort has ended.
  void start(Kernel kernel, const Pair<Key>* input);
  /// Launches at least `pairs` more pairs of the current pass, or all that remain of it, and returns how many.
  int advance(int pairs);
  void finish();

  [[nodiscard]] int passes() const { return passes_; }
  [[nodiscard]] int passes_done() const { return passes_done_; }
  [[nodiscard]] bool is_done() const { return passes_done_ == passes_; }
  /// After so many passes, runs of this length are sorted by this many of their keys' lowest bits. A merge sort makes
  /// the runs longer, and a radix sort takes in more bits.
  [[nodiscard]] int run_after(int passes) const;
  [[nodiscard]] int bits_after(int passes) const;
  /// What the last whole pass left.
  [[nodiscard]] std::span<const Pair<Key>> pairs() const;
  [[nodiscard]] std::vector<Pair<Key>> download() const;
  /// What the present pass of a merge sort has written so far. A radix sort writes all over the array at once.
  [[nodiscard]] std::span<const Pair<Key>> merged() const {
    return buffers_.at(passes_done_ % 2).span().first(radix_ ? 0 : moved_);
  }
  /// Fills the sorter's own memory with pairs that no check would accept.
  void poison();

 private:
  void merge(Pair<Key>* to, int end);

  std::array<Buffer<Pair<Key>>, 2> buffers_;
  int count_;
  Kernel kernel_ = Kernel::kTuned;
  const Pair<Key>* input_ = nullptr;
  int passes_ = 0;
  int passes_done_ = 0;
  int moved_ = 0;  // in the present pass
  std::optional<RadixPasses<Key>> radix_;
};

/// CUB's sort of that kind, for the benchmark. It takes `count` keys and then as many values; only a CUDA build has it.
void sort_with_cub(Device device, Method method, const std::uint32_t* from, std::uint32_t* to, int count,
                   Buffer<std::byte>& scratch);

}  // namespace kernelscope::sort
