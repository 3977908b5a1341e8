// A bug to find: this adds up its numbers correctly when their
// count is a multiple of 256. Try --set count=4096.
#include "live_course.h"

KS_PARAMETER(int, count, 4000, 1, 1000000, "Numbers to add up");

constexpr int kThreads = 256;

__global__ void reduce(const int* values, int* total, int n) {
  __shared__ int tile[kThreads];
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i < n) tile[threadIdx.x] = values[i];
  __syncthreads();
  if (threadIdx.x > 0) return;
  int sum = 0;
  for (const int value : tile) sum += value;
  atomicAdd(total, sum);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, total] = course::numbers_to_add(gpu, frame, count);
  gpu.launch<reduce>(blocks_for(count, kThreads), kThreads)(values, total, count);
  gpu.check<course::sum>(total, 1, 0)(count, frame.time);
}
