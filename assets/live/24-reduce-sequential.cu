// Reduction, step 4: each round adds the upper half of the
// numbers to the lower half. Neighbouring threads use
// neighbouring words, so there are no bank conflicts.
//
// shared_load_wavefronts falls from 24,320 to 6,400.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;

__global__ void reduce(const int* values, int* total, int n) {
  __shared__ int sums[kThreads];
  const int t = threadIdx.x;
  const int i = (blockIdx.x * kThreads) + t;
  sums[t] = i < n ? values[i] : 0;
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();  // each round reads what the round before has written
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
