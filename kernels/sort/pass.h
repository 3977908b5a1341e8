// The pairs that are sorted, and what the kernels of a merge sort share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/runtime/portable.h"

namespace kernelscope::sort {

/// `Key` is uint32_t or uint64_t.
template <typename Key>
struct alignas(2 * sizeof(Key)) Pair {
  Key key;
  Key value;
};

inline constexpr int kTileThreads = 256;
/// This is odd so that the threads' ranges of shared memory start in different banks, which avoids bank conflicts.
template <typename Key>
inline constexpr int kPairsInThread = sizeof(Key) == 4 ? 17 : 9;
/// The tuned kernels begin by sorting this many pairs at a time.
template <typename Key>
inline constexpr int kTile = kTileThreads * kPairsInThread<Key>;

/// Two neighbouring runs, [first, middle) and [middle, end).
struct Runs {
  int first;
  int middle;
  int end;
};

/// One pass merges adjacent sorted runs in pairs. One launch writes the outputs [first, end), which are whole tiles.
template <typename Key>
struct Pass {
  const Pair<Key>* from;
  Pair<Key>* to;
  int count;
  int run;
  int first;
  int end;

  [[nodiscard]] KS_HOST_DEVICE Runs runs_at(int place) const {
    const int start = place - (place % (2 * run));
    return {start, std::min(start + run, count), std::min(start + (2 * run), count)};
  }
};

/// Finds by binary search how many of the first `places` merged elements come from the first run (the "co-rank"). Among
/// equal keys, those of the first run come first, which makes the sort stable.
template <typename Key>
KS_HOST_DEVICE int split_merge(const Pair<Key>* pairs, Runs runs, int places) {
  int low = std::max(places - (runs.end - runs.middle), 0);
  int high = std::min(places, runs.middle - runs.first);
  while (low < high) {
    const int taken = (low + high) >> 1;
    if (pairs[runs.first + taken].key <= pairs[runs.middle + places - 1 - taken].key) {
      low = taken + 1;
    } else {
      high = taken;
    }
  }
  return low;
}

/// With runs of 1, these sort whole tiles.
template <typename Key>
void merge_on_cpu(const Pass<Key>& pass);
template <typename Key>
void merge_tuned(const Pass<Key>& pass, bool is_backwards);

}  // namespace kernelscope::sort
