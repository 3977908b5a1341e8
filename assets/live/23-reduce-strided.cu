// Reduction, step 3: the same pairs, but the first threads of
// the block add them. Now most warps either work with all their
// lanes or skip the round. In return, a warp's addresses are
// spread out, and meet in the same banks.
//
// divergent_branches falls from 12,288 to 1,536.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;

__global__ void reduce(const int* values, int* total, int n) {
  __shared__ int sums[kThreads];
  const int t = threadIdx.x;
  const int i = (blockIdx.x * kThreads) + t;
  sums[t] = i < n ? values[i] : 0;
  __syncthreads();
  for (int stride = 1; stride < kThreads; stride *= 2) {
    const int at = 2 * stride * t;
    if (at < kThreads) sums[at] += sums[at + stride];
    __syncthreads();  // each round reads what the round before has written
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
