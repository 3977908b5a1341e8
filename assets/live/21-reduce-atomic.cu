// Reduction, step 1: every thread adds its number to the total.
// An atomic addition loses nothing, because the threads take
// turns at the address; but then they are not working in
// parallel.
//
// Watch global_atomic_turns: 65,536, one for each number.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;

__global__ void reduce(const int* values, int* total, int n) {
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i < n) atomicAdd(total, values[i]);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
