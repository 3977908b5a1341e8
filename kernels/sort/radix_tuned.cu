// The tuned radix sort, after Onesweep (Adinets and Merrill, 2022). Each pass sorts key and value pairs by one 8-bit
// digit of the keys. The simple kernel reads the pairs twice in each pass, once to count and once to move them. Here
// one launch at the start makes the histograms of all passes, and a pass then reads and writes each pair just once.
// Memory bandwidth bounds it.
//
// A block loads one tile of consecutive pairs into its threads' registers. It counts how many have each of the digit's
// 256 values, and at once publishes those counts in global memory, for other blocks to read. Then it sorts the tile by
// the digit into shared memory, so that neighbouring threads will write to neighbouring addresses, and the writes are
// coalesced.
//
// A pair goes after all those with a lower digit, which the histogram gives, and after those with the same digit in
// earlier tiles. So for each value of the digit, one thread goes back through the earlier tiles and adds up their
// counts, which is called a look-back. It then replaces its own tile's count by the prefix sum up to and including that
// tile. A later look-back can stop at the first prefix sum that it meets.
#include "kernels/runtime/warp.cuh"
#include "kernels/sort/radix.h"

namespace kernelscope::sort {
namespace {

constexpr int kRadixWarps = kRadixThreads / kWarpSize;
constexpr int kRadixResidentBlocks = 2;
/// A look-back waits for the L2 cache at each step, so it reads what this many tiles have published at once.
constexpr int kTilesInStep = 4;
constexpr int kCountingThreads = 512;
constexpr int kTileBytes = kRadixThreads * kRadixBytesInThread;

// A tile publishes one word for each value of the digit. It holds a count and two flags, so one load gets all three and
// no fence is needed. The generation bit flips with each pass, so the words need not be cleared between passes.
constexpr unsigned kGenerationShift = 31;  // tells this pass's words from those that the last one left
constexpr unsigned kIsSum = 1U << 30U;     // the count is a prefix sum, and not that of this tile alone
constexpr unsigned kCountMask = kIsSum - 1;

// Ordinary loads and stores may stay in one multiprocessor's own cache, where other blocks would not see them.
#if __CUDA_ARCH__ >= 700
#define KS_BETWEEN_BLOCKS ".relaxed.gpu"
#else
#define KS_BETWEEN_BLOCKS ".volatile"
#endif

__device__ void publish(unsigned* place, unsigned word) {
  asm volatile("st" KS_BETWEEN_BLOCKS ".u32 [%0], %1;" : : "l"(place), "r"(word));
}

__device__ unsigned published_at(const unsigned* place) {
  unsigned word = 0;
  asm volatile("ld" KS_BETWEEN_BLOCKS ".u32 %0, [%1];" : "=r"(word) : "l"(place));
  return word;
}

/// Makes the histograms of all passes, which is possible because the order of the pairs does not change them. Each
/// block counts in shared memory, where atomics are cheap, and adds its counts to `totals` at the end.
template <typename Key>
__global__ void __launch_bounds__(kCountingThreads)
    count_digits_kernel(std::span<const Pair<Key>> pairs, DigitCounts* totals) {
  constexpr int kBins = kDigitsInKey<Key> * kDigitValues;
  constexpr int kLoads = 8;
  __shared__ unsigned counts[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += kCountingThreads) counts[bin] = 0;
  __syncthreads();
  // It goes from the end to the start, which leaves in the cache what the first pass reads first.
  const int count = static_cast<int>(pairs.size());
  for (int last = count - 1 - static_cast<int>((blockIdx.x * kCountingThreads * kLoads) + threadIdx.x); last >= 0;
       last -= gridDim.x * kCountingThreads * kLoads) {
    Key keys[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; ++i) keys[i] = pairs[max(last - (i * kCountingThreads), 0)].key;
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      if (last < i * kCountingThreads) break;
#pragma unroll
      for (int digit = 0; digit < kDigitsInKey<Key>; ++digit) {
        const unsigned value = static_cast<unsigned>(keys[i] >> (digit * kDigitBits)) % kDigitValues;
        atomicAdd(&counts[(digit * kDigitValues) + value], 1);
      }
    }
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += kCountingThreads) {
    if (counts[bin] > 0) atomicAdd(&totals[bin / kDigitValues][bin % kDigitValues], counts[bin]);
  }
}

/// An exclusive prefix sum of `value` over the first kDigitValues threads. The whole block must call it.
__device__ unsigned sum_over_lower_digits(unsigned value, unsigned* of_warps) {
  const unsigned warp = threadIdx.x / kWarpSize;
  unsigned sum = scan_warp(value);
  if (threadIdx.x % kWarpSize == kWarpSize - 1) of_warps[warp] = sum;
  __syncthreads();
#pragma unroll
  for (unsigned earlier = 0; earlier < kDigitValues / kWarpSize; ++earlier)
    sum += earlier < warp ? of_warps[earlier] : 0;
  return sum - value;
}

/// Returns a mask of the warp's lanes whose digit equals this lane's. A vote on each bit is quicker than
/// __match_any_sync(), whose time grows with the number of different values.
__device__ unsigned lanes_with(unsigned digit) {
  unsigned differing = 0;
#pragma unroll
  for (int bit = 0; bit < kDigitBits; ++bit) {
    // This is `lanes = __ballot_sync(kAllLanes, is_set); differing |= is_set ? ~lanes : lanes`. In PTX, one predicate
    // serves both the vote and the choice to complement its result.
    asm volatile(
        "{ .reg .pred is_set; .reg .b32 lanes;"
        "  and.b32 lanes, %1, %2; setp.ne.u32 is_set, lanes, 0;"
        "  vote.sync.ballot.b32 lanes, is_set, -1;"
        "  @is_set not.b32 lanes, lanes;"
        "  or.b32 %0, %0, lanes; }"
        : "+r"(differing)
        : "r"(digit), "r"(1U << bit));
  }
  return ~differing;
}

/// Replaces each warp's count of this thread's digit by the place where that warp's first such pair goes. The first
/// warp's pairs begin at `place`, and each other warp's follow those of the warp before.
__device__ void turn_counts_into_places(unsigned (&of_warp)[kRadixWarps][kDigitValues], unsigned place) {
#pragma unroll
  for (auto& counts : of_warp) {
    const unsigned of_this_warp = counts[threadIdx.x];
    counts[threadIdx.x] = place;
    place += of_this_warp;
  }
}

/// atomicAdd() on shared memory, in the lanes where `adds` is true. With an `if`, the compiler would put a branch round
/// it, and could then not overlap one pair's wait for the atomic with the next pair's votes.
__device__ unsigned add_if(bool adds, unsigned* counter, unsigned amount) {
  unsigned before = 0;
  asm volatile("{ .reg .pred adds; setp.ne.u32 adds, %1, 0; @adds atom.shared.add.u32 %0, [%2], %3; }"
               : "+r"(before)
               : "r"(static_cast<unsigned>(adds)), "r"(static_cast<unsigned>(__cvta_generic_to_shared(counter))),
                 "r"(amount));
  return before;
}

/// Returns where in the output the tile's first pair with this thread's digit goes. Tile 0 only ever publishes a prefix
/// sum, so the search ends there at the latest.
__device__ unsigned look_back(const DigitCounts* tiles, int tile, unsigned generation) {
  unsigned sum = 0;
  for (int next = tile - 1;;) {
    unsigned words[kTilesInStep];
#pragma unroll
    for (int i = 0; i < kTilesInStep; ++i) words[i] = published_at(&tiles[max(next - i, 0)][threadIdx.x]);
#pragma unroll
    for (const unsigned word : words) {
      if (word >> kGenerationShift != generation) break;  // that tile has yet to publish, so read it again
      sum += word & kCountMask;
      if ((word & kIsSum) != 0) return sum;
      --next;
    }
  }
}

template <typename Key>
__global__ void __launch_bounds__(kRadixThreads, kRadixResidentBlocks)
    move_by_digit_kernel(RadixPass<Key> pass, const DigitCounts* totals, unsigned* next_tile, unsigned generation) {
  constexpr int kHeld = kRadixPairsInThread<Key>;
  extern __shared__ uint4 tile_memory[];
  auto* const sorted = reinterpret_cast<Pair<Key>*>(tile_memory);
  __shared__ unsigned of_warp[kRadixWarps][kDigitValues];  // counts at first, and then places in `sorted`
  __shared__ unsigned shifts[kDigitValues];                // from a place in `sorted` to one in the output
  __shared__ unsigned scratch[2][kRadixWarps];
  __shared__ int own_tile;
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp = threadIdx.x / kWarpSize;
  const bool has_digit = threadIdx.x < kDigitValues;

  // Blocks may start in any order, so with blockIdx as the tile, running blocks could wait for ever for one that has no
  // room to start. With a counter, all earlier tiles have started. The last tile sets the counter back to 0.
  if (threadIdx.x == 0) own_tile = atomicInc(next_tile, (pass.count - 1) / kRadixTile<Key>);
#pragma unroll
  for (int i = 0; i < kDigitValues; i += kWarpSize) of_warp[warp][i + lane] = 0;
  __syncthreads();
  const int tile = own_tile;
  const int count = pass.count - (tile * kRadixTile<Key>);

  // A warp has a stretch of the tile, and goes through it 32 pairs at a time. What pads the last tile sorts to its end.
  const int first = (warp * kHeld * kWarpSize) + lane;
  const Pair<Key>* from = pass.from + (std::ptrdiff_t{tile} * kRadixTile<Key>)+first;
  Pair<Key> held[kHeld];
#pragma unroll
  for (int i = 0; i < kHeld; ++i)
    held[i] = i * kWarpSize < count - first ? from[std::ptrdiff_t{i} * kWarpSize] : Pair<Key>{~Key{0}, 0};
#pragma unroll
  for (const Pair<Key>& pair : held) atomicAdd(&of_warp[warp][pass.digit_of(pair.key)], 1);
  __syncthreads();

  // Each of the first kDigitValues threads looks after one value of the digit, which is "this thread's digit".
  const unsigned mark = generation << kGenerationShift;
  unsigned* own_word = pass.tiles[tile].data() + threadIdx.x;
  unsigned in_tile = 0;
  if (has_digit) {
#pragma unroll
    for (const auto& counts : of_warp) in_tile += counts[threadIdx.x];
    if (tile > 0) publish(own_word, mark | in_tile);
  }
  // Tile 0 adds in the number of pairs with a lower digit in the whole array, so every prefix sum includes that.
  unsigned in_output = 0;
  if (tile == 0) {
    in_output = sum_over_lower_digits(has_digit ? (*totals)[threadIdx.x] : 0, scratch[0]);
    if (has_digit) publish(own_word, mark | kIsSum | (in_output + in_tile));
  }
  const unsigned in_sorted = sum_over_lower_digits(in_tile, scratch[1]);
  if (has_digit) turn_counts_into_places(of_warp, in_sorted);
  __syncthreads();

  // This adds 0, but the compiler cannot know that. So it works the digits out again, and does not spend a register on
  // keeping each since they were counted.
  pass.shift += own_tile >> 31;
  // The lanes with one digit take their places together, in the order of the lanes, which keeps the sort stable. The
  // last of them knows from its rank how many they are, and reserves the places for all with one atomic.
#pragma unroll
  for (const Pair<Key>& pair : held) {
    const unsigned digit = pass.digit_of(pair.key);
    const unsigned peers = lanes_with(digit);
    const unsigned rank = __popc(peers & ((1U << lane) - 1));
    const unsigned leader = kWarpSize - 1 - __clz(peers);
    const unsigned place = add_if(lane == leader, &of_warp[warp][digit], rank + 1);
    sorted[__shfl_sync(kAllLanes, place, leader) + rank] = pair;
  }

  // The look-back comes after the sorting, which has given the earlier tiles time to publish.
  if (has_digit) {
    if (tile > 0) {
      in_output = look_back(pass.tiles, tile, generation);
      publish(own_word, mark | kIsSum | (in_output + in_tile));
    }
    shifts[threadIdx.x] = in_output - in_sorted;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kHeld; ++i) {
    const int place = (i * kRadixThreads) + threadIdx.x;
    const Pair<Key> pair = sorted[place];
    const unsigned target = shifts[pass.digit_of(pair.key)] + place;
    if (place < count) pass.to[target] = pair;
  }
}

}  // namespace

bool can_move_by_digit_tuned(Device device) {
  constexpr int kNeededBytes = 64 << 10;
  int bytes = 0;
  KS_CUDA(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device.info().ordinal));
  return bytes >= kNeededBytes;
}

template <typename Key>
void count_digits_tuned(Device device, std::span<const Pair<Key>> pairs, DigitCounts* totals) {
  // Each block ends with an atomic for each bin, so it should have many more pairs than that.
  constexpr int kMinInBlock = 8192;
  const int blocks = std::min(divide_up(static_cast<int>(pairs.size()), kMinInBlock),
                              resident_blocks(device, count_digits_kernel<Key>, kCountingThreads));
  launch("count digits", [&] { count_digits_kernel<<<blocks, kCountingThreads>>>(pairs, totals); });
}

template <typename Key>
void move_by_digit_tuned(const RadixPass<Key>& pass, const DigitCounts* totals, unsigned* next_tile,
                         unsigned generation) {
  KS_CUDA(cudaFuncSetAttribute(move_by_digit_kernel<Key>, cudaFuncAttributeMaxDynamicSharedMemorySize, kTileBytes));
  launch("move by digit", [&] {
    move_by_digit_kernel<<<divide_up(pass.end - pass.first, kRadixTile<Key>), kRadixThreads, kTileBytes>>>(
        pass, totals, next_tile, generation);
  });
}

template void count_digits_tuned(Device, std::span<const Pair<std::uint32_t>>, DigitCounts*);
template void count_digits_tuned(Device, std::span<const Pair<std::uint64_t>>, DigitCounts*);
template void move_by_digit_tuned(const RadixPass<std::uint32_t>&, const DigitCounts*, unsigned*, unsigned);
template void move_by_digit_tuned(const RadixPass<std::uint64_t>&, const DigitCounts*, unsigned*, unsigned);

}  // namespace kernelscope::sort
