// Reduction, step 2: a block adds its numbers in shared memory
// as a tree, in pairs and then in pairs of pairs, and makes one
// atomic addition. The threads that work are spread out, so
// every warp runs with most of its lanes idle.
//
// global_atomic_turns falls from 65,536 to 256.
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
    if (t % (2 * stride) == 0) sums[t] += sums[t + stride];
    __syncthreads();  // each round reads what the round before has written
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
