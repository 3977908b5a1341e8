// The tuned merge sort. It sorts key-value pairs. Each pass merges adjacent sorted sequences ("runs"), two at a time.
//
// In a merge pass, a block of 128 threads produces one tile of the output. First it finds the split point for each end
// of the tile: how many of the outputs before that place come from the first run. Warp 0 searches for the start and
// warp 1 for the end, each testing 16 candidates at once, so no separate partitioning kernel is needed. The block loads
// the parts of both runs between those splits into shared memory. Each thread finds its own starting point there by
// binary search and merges 17 pairs (9 with 64-bit keys) into registers. The merged tile goes back through shared
// memory, so that the stores to global memory are coalesced. Block-wide barriers separate these steps.
//
// The simple kernel does a binary search in global memory for every output element, and starts from runs of one. Here
// the first pass sorts whole tiles, with 256 threads to a block and so tiles twice as large. Each thread sorts its
// pairs in registers, and the block merges those runs in shared memory. The passes take the tiles in alternating order,
// so that each starts on the data that the previous pass left in the cache. The kernel is memory-bound.
#include <array>

#include "kernels/runtime/warp.cuh"
#include "kernels/sort/pass.h"

namespace kernelscope::sort {
namespace {

constexpr int kMergeThreads = 128;
constexpr int kResidentThreads = 1024;  // threads per multiprocessor, which allows 64 registers per thread
constexpr int kProbes = 16;

template <typename Key>
using Held = std::array<Pair<Key>, kPairsInThread<Key>>;

/// Returns one thread's pairs of the merged sequence, starting at index `place`. It may read, and ignore, up to
/// kPairsInThread pairs past the end of the runs.
template <typename Key>
__device__ Held<Key> merge_chunk(const Pair<Key>* pairs, Runs runs, int place) {
  int left = runs.first + split_merge(pairs, runs, place - runs.first);
  int right = runs.middle + (place - left);
  Pair<Key> left_pair = pairs[left];
  Pair<Key> right_pair = pairs[right];
  Held<Key> held;
#pragma unroll
  for (int i = 0; i < kPairsInThread<Key>; ++i) {
    const bool takes_right = right < runs.end && (left >= runs.middle || right_pair.key < left_pair.key);
    held[i] = takes_right ? right_pair : left_pair;
    const Pair<Key> next = pairs[takes_right ? ++right : ++left];
    right_pair = takes_right ? next : right_pair;
    left_pair = takes_right ? left_pair : next;
  }
  return held;
}

/// Copies each thread's pairs from registers into the tile. The first barrier waits until all threads have finished
/// reading the old contents, and the second until the new contents are complete.
template <typename Key>
__device__ void put_back(const Held<Key>& held, Pair<Key>* tile) {
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kPairsInThread<Key>; ++i) tile[(threadIdx.x * kPairsInThread<Key>)+i] = held[i];
  __syncthreads();
}

template <int threads, typename Key>
__device__ void write_tile(const Pair<Key>* tile, Pair<Key>* to, int count) {
#pragma unroll
  for (int i = 0; i < kPairsInThread<Key>; ++i) {
    const int place = (i * threads) + threadIdx.x;
    if (place < count) to[place] = tile[place];
  }
}

/// An odd-even transposition sort in registers. It swaps only adjacent pairs, so equal keys keep their order.
template <typename Key>
__device__ void sort_held(Held<Key>& held) {
#pragma unroll
  for (int round = 0; round < kPairsInThread<Key>; ++round) {
#pragma unroll
    for (int i = round % 2; i + 1 < kPairsInThread<Key>; i += 2) {
      if (held[i + 1].key < held[i].key) std::swap(held[i], held[i + 1]);
    }
  }
}

template <typename Key>
__global__ void __launch_bounds__(kTileThreads, kResidentThreads / kTileThreads) sort_tiles_kernel(Pass<Key> pass) {
  constexpr int kChunkSize = kPairsInThread<Key>;
  __shared__ Pair<Key> tile[kTile<Key> + kChunkSize + 1];
  const int first = pass.first + (blockIdx.x * kTile<Key>);
  const int count = min(kTile<Key>, pass.count - first);
  const int own = threadIdx.x * kChunkSize;
#pragma unroll
  for (int i = 0; i < kChunkSize; ++i) {
    const int place = (i * kTileThreads) + threadIdx.x;
    tile[place] = place < count ? pass.from[first + place] : Pair<Key>{~Key{0}, 0};  // padding sorts last
  }
  __syncthreads();
  Held<Key> held;
#pragma unroll
  for (int i = 0; i < kChunkSize; ++i) held[i] = tile[own + i];
  sort_held<Key>(held);
  put_back(held, tile);
  // Each iteration doubles the length of the runs. `threads` is the number of threads whose pairs make up one run.
#pragma unroll 1
  for (int threads = 1; threads < kTileThreads; threads *= 2) {
    const int start = (threadIdx.x & -(2 * threads)) * kChunkSize;
    put_back(merge_chunk(tile, {start, start + (threads * kChunkSize), start + (2 * threads * kChunkSize)}, own), tile);
  }
  write_tile<kTileThreads>(tile, pass.to + first, count);
}

/// Returns how many of the first `places` merged pairs come from the first run, as split_merge() does. A whole warp
/// must call it. In each iteration, kProbes lanes test evenly spaced candidates, and a warp vote narrows the range.
template <typename Key>
__device__ int split_merge_together(const Pair<Key>* pairs, Runs runs, int places) {
  const int lane = threadIdx.x % kWarpSize;
  int low = max(places - (runs.end - runs.middle), 0);
  int high = min(places, runs.middle - runs.first);
  while (low < high) {
    const int stride = (high - low + kProbes) / (kProbes + 1);
    const int taken = low + ((lane + 1) * stride) - 1;
    const bool is_too_few =
        lane < kProbes && taken < high && pairs[runs.first + taken].key <= pairs[runs.middle + places - 1 - taken].key;
    const int passed = __popc(__ballot_sync(kAllLanes, is_too_few));
    low += passed * stride;
    if (passed < kProbes) high = min(high, low + stride - 1);
  }
  return low;
}

template <typename Key>
__global__ void __launch_bounds__(kMergeThreads, kResidentThreads / kMergeThreads)
    merge_kernel(Pass<Key> pass, bool is_backwards) {
  constexpr int kChunkSize = kPairsInThread<Key>;
  constexpr int kPlaces = kMergeThreads * kChunkSize;
  __shared__ Pair<Key> tile[kPlaces + kChunkSize + 1];
  __shared__ int splits[2];
  const int first = pass.first + ((is_backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * kPlaces);
  const int count = min(kPlaces, pass.count - first);
  const Runs runs = pass.runs_at(first);
  if (const int warp = threadIdx.x / kWarpSize; warp < 2) {
    const int split = split_merge_together(pass.from, runs, first + (warp * count) - runs.first);
    if (threadIdx.x % kWarpSize == 0) splits[warp] = split;
  }
  __syncthreads();
  const int left = runs.first + splits[0];
  const int left_count = splits[1] - splits[0];
  const int right = runs.middle + (first - left) - left_count;
#pragma unroll
  for (int i = 0; i < kChunkSize; ++i) {
    const int place = (i * kMergeThreads) + threadIdx.x;
    if (place < count) tile[place] = pass.from[(place < left_count ? left : right) + place];
  }
  __syncthreads();
  put_back(merge_chunk(tile, {0, left_count, count}, min(static_cast<int>(threadIdx.x) * kChunkSize, count)), tile);
  write_tile<kMergeThreads>(tile, pass.to + first, count);
}

}  // namespace

template <typename Key>
void merge_tuned(const Pass<Key>& pass, bool is_backwards) {
  const int places = pass.end - pass.first;
  launch(pass.run == 1 ? "sort tiles" : "merge", [&] {
    if (pass.run == 1) {
      sort_tiles_kernel<<<divide_up(places, kTile<Key>), kTileThreads>>>(pass);
    } else {
      merge_kernel<<<divide_up(places, kMergeThreads * kPairsInThread<Key>), kMergeThreads>>>(pass, is_backwards);
    }
  });
}

template void merge_tuned(const Pass<std::uint32_t>&, bool);
template void merge_tuned(const Pass<std::uint64_t>&, bool);

}  // namespace kernelscope::sort
