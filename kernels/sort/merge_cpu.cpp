// A thread for each tile of the result. It finds where the tile starts in both runs, and merges with no branch on a
// key.
#include <array>

#include "kernels/runtime/trace.h"
#include "kernels/sort/pass.h"

namespace kernelscope::sort {
namespace {

/// Writes the places [first, end) of the merge of `runs`.
template <typename Key>
void merge(const Pair<Key>* from, Pair<Key>* to, Runs runs, int first, int end) {
  int left = runs.first + split_merge(from, runs, first - runs.first);
  int right = runs.middle + (first - left);
  int place = first;
  for (; place < end && left < runs.middle && right < runs.end; ++place) {
    const int takes_right = from[right].key < from[left].key;
    to[place] = from[left + ((right - left) & -takes_right)];
    right += takes_right;
    left += 1 - takes_right;
  }
  std::copy_n(from + (left < runs.middle ? left : right), end - place, to + place);
}

template <typename Key>
void sort_tile(const Pair<Key>* input, Pair<Key>* output, int count) {
  std::array<Pair<Key>, kTile<Key>> spare;
  const Pair<Key>* from = input;
  for (int run = 1; run < count; run *= 2) {
    Pair<Key>* to = from == output ? spare.data() : output;
    for (int first = 0; first < count; first += 2 * run) {
      const int end = std::min(first + (2 * run), count);
      merge(from, to, {first, std::min(first + run, count), end}, first, end);
    }
    from = to;
  }
  if (from != output) std::copy_n(from, count, output);
}

}  // namespace

template <typename Key>
void merge_on_cpu(const Pass<Key>& pass) {
  const NamedLaunch named("merge");
#pragma omp parallel for schedule(dynamic)
  for (int first = pass.first; first < pass.end; first += kTile<Key>) {
    const int end = std::min(first + kTile<Key>, pass.end);
    if (pass.run == 1) {
      sort_tile(pass.from + first, pass.to + first, end - first);
    } else {
      merge(pass.from, pass.to, pass.runs_at(first), first, end);
    }
  }
}

template void merge_on_cpu(const Pass<std::uint32_t>&);
template void merge_on_cpu(const Pass<std::uint64_t>&);

}  // namespace kernelscope::sort
