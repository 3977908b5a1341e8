// Reduction, step 5: a shuffle reads another lane's register, so
// a warp adds its numbers with no shared memory and no barrier.
// Only the warps' sums go through shared memory.
//
// barriers falls from 18,432 to 2,048.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;

/// Lane 0 gets the sum. All 32 lanes must call it, as the mask says.
__device__ int warp_sum(int value) {
  for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xFFFFFFFF, value, half);
  return value;
}

__global__ void reduce(const int* values, int* total, int n) {
  __shared__ int sums[kWarps];
  const int t = threadIdx.x;
  const int i = (blockIdx.x * kThreads) + t;
  int sum = warp_sum(i < n ? values[i] : 0);
  if (t % 32 == 0) sums[t / 32] = sum;
  __syncthreads();
  if (t >= 32) return;
  sum = warp_sum(t < kWarps ? sums[t] : 0);
  if (t == 0) atomicAdd(total, sum);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
