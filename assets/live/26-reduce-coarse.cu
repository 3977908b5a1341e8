// Reduction, step 6: a thread first adds many numbers by itself,
// which needs no cooperation at all. The shuffles, the barrier
// and the atomic addition are then paid once for all of them,
// and memory's speed is the only limit left.
//
// global_atomic_requests falls from 256 to 16.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;
constexpr int kEach = 16;

/// Lane 0 gets the sum. All 32 lanes must call it, as the mask says.
__device__ int warp_sum(int value) {
  for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xFFFFFFFF, value, half);
  return value;
}

__global__ void reduce(const int* values, int* total, int n) {
  __shared__ int sums[kWarps];
  const int t = threadIdx.x;
  int sum = 0;
  // In each turn of the loop, a warp still reads 32 neighbours.
  for (int i = (blockIdx.x * kThreads) + t; i < n; i += gridDim.x * kThreads) sum += values[i];
  sum = warp_sum(sum);
  if (t % 32 == 0) sums[t / 32] = sum;
  __syncthreads();
  if (t >= 32) return;
  sum = warp_sum(t < kWarps ? sums[t] : 0);
  if (t == 0) atomicAdd(total, sum);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads * kEach), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
