// A bug to find: every warp's sum is right, and yet the total
// cannot be trusted.
#include "live_course.h"

KS_PARAMETER(int, count, 4096, 1, 1000000, "Numbers to add up");

constexpr int kThreads = 32;

__global__ void reduce(const int* values, int* total, int n) {
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  const int own = i < n ? values[i] : 0;
  int sum = own;
  for (int other = 1; other < kThreads; ++other) sum += __shfl_xor_sync(0xFFFFFFFF, own, other);
  if (threadIdx.x == 0) *total += sum;
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
