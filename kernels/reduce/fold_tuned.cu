// The classic reduction kernels, each of which removes the bottleneck of the one before, and the tuned kernel. In all
// of them a block reduces one group of values to one total. The classic kernels load one or two values per thread and
// combine them as a tree, so much of their time goes on barriers and idle threads.
//
// In the tuned kernel, each of a block's 512 threads first accumulates many values in a register, using coalesced
// 16-byte loads with four in flight. The tree is needed only for the last 512 values: each warp reduces its own by
// shuffles and writes one value to shared memory, and the first warp reduces those. The kernel is memory-bound.
#include <array>

#include "kernels/reduce/fold.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::reduce {
namespace {

constexpr int kTunedThreads = 512;
constexpr int kReadsUnderWay = 4;
constexpr std::size_t kWideBytes = 16;

/// The value of the lane whose number differs from this one's by the bits of `distance`.
template <typename T>
__device__ T exchange(T own, int distance) {
  if constexpr (std::is_same_v<T, Int128>) {  // a shuffle moves at most 64 bits
    const Int128 high = exchange(static_cast<long long>(own >> 64), distance);
    return (high << 64) | exchange(static_cast<unsigned long long>(own), distance);
  } else {
    return __shfl_xor_sync(kAllLanes, own, distance);
  }
}

template <typename Fold>
__device__ Fold::Running fold_warp(typename Fold::Running own) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) own = Fold::combine(own, exchange(own, distance));
  return own;
}

/// Reduces across the block with warp shuffles, which needs only one barrier and one value per warp in shared memory.
template <int threads, typename Fold>
__device__ void finish_by_shuffles(const Fold& fold, typename Fold::Running own) {
  constexpr int kWarps = threads / kWarpSize;
  __shared__ typename Fold::Running of_warps[kWarps];
  own = fold_warp<Fold>(own);
  if (threadIdx.x % kWarpSize == 0) of_warps[threadIdx.x / kWarpSize] = own;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
  own = fold_warp<Fold>(threadIdx.x < kWarps ? of_warps[threadIdx.x] : Fold::identity());
  if (threadIdx.x == 0) fold.totals[blockIdx.x] = own;
}

template <typename Fold>
__global__ void __launch_bounds__(kClassicThreads) classic_kernel(Variant variant, Fold fold) {
  __shared__ typename Fold::Running tree[kClassicThreads];
  const unsigned thread = threadIdx.x;
  const std::size_t index = (blockIdx.x * fold.group) + thread;
  auto own = fold.at(index);
  // Without this first addition, half the threads would do nothing but load a value.
  if (variant >= Variant::kAddOnLoad) own = Fold::combine(own, fold.at(index + kClassicThreads));
  if (variant == Variant::kShuffle) {
    finish_by_shuffles<kClassicThreads>(fold, own);
    return;
  }
  tree[thread] = own;
  const auto join = [&](bool has_work, unsigned place, unsigned reach) {
    __syncthreads();
    if (has_work) tree[place] = Fold::combine(tree[place], tree[place + reach]);
  };
  if (variant == Variant::kInterleaved) {
    // The active threads are spread over the warps, so the warps diverge and most of their lanes are idle.
    for (unsigned reach = 1; reach < kClassicThreads; reach *= 2) join(thread % (2 * reach) == 0, thread, reach);
  } else if (variant == Variant::kStrided) {
    // The active threads are now consecutive, but their strided accesses cause shared-memory bank conflicts.
    for (unsigned reach = 1; reach < kClassicThreads; reach *= 2)
      join(2 * reach * thread < kClassicThreads, 2 * reach * thread, reach);
  } else {
    for (unsigned reach = kClassicThreads / 2; reach > 0; reach /= 2) join(thread < reach, thread, reach);
  }
  if (thread == 0) fold.totals[blockIdx.x] = tree[0];
}

template <typename Fold>
__global__ void __launch_bounds__(kTunedThreads) tuned_kernel(Fold fold) {
  using Value = Fold::Value;
  constexpr unsigned kInWide = kWideBytes / sizeof(Value);
  struct alignas(kWideBytes) Wide {
    std::array<Value, kInWide> values;
  };
  const std::size_t first = blockIdx.x * fold.group;
  const Value* values = fold.values + first;
  const auto count = static_cast<unsigned>(min(fold.group, fold.count - first));
  const unsigned head =
      min(static_cast<unsigned>(-reinterpret_cast<std::uintptr_t>(values) % kWideBytes / sizeof(Value)), count);
  const auto* wides = reinterpret_cast<const Wide*>(values + head);
  const unsigned wide_count = (count - head) / kInWide;
  const unsigned tail = head + (wide_count * kInWide) + threadIdx.x;

  auto own = Fold::identity();
  const auto take = [&](const Wide& wide) {
    for (const Value value : wide.values) own = Fold::combine(own, value);
  };
  unsigned next = threadIdx.x;
  for (; next + ((kReadsUnderWay - 1) * kTunedThreads) < wide_count; next += kReadsUnderWay * kTunedThreads) {
    std::array<Wide, kReadsUnderWay> read;
    for (int i = 0; i < kReadsUnderWay; ++i) read[i] = wides[next + (i * kTunedThreads)];
    for (const Wide& wide : read) take(wide);
  }
  for (; next < wide_count; next += kTunedThreads) take(Wide(wides[next]));
  if (threadIdx.x < head) own = Fold::combine(own, values[threadIdx.x]);
  if (tail < count) own = Fold::combine(own, values[tail]);
  finish_by_shuffles<kTunedThreads>(fold, own);
}

}  // namespace

void fold_on_gpu(Variant variant, const Pass& pass) {
  launch("reduce", [&] {
    pass.typed([&](const auto& fold) {
      if (variant == Variant::kTuned) {
        tuned_kernel<<<fold.groups(), kTunedThreads>>>(fold);
      } else {
        classic_kernel<<<fold.groups(), kClassicThreads>>>(variant, fold);
      }
    });
  });
}

}  // namespace kernelscope::reduce
