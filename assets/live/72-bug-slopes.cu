// A bug to find: 1,001 heights have 1,000 slopes between them.
// On a GPU this does not fault, and its slopes are right.
#include "live_course.h"

constexpr int kThreads = 256;
constexpr int kHeights = 1001;

__global__ void differences(const int* heights, int* slopes, int n) {
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i >= n) return;
  const int slope = heights[i + 1] - heights[i];
  slopes[i] = slope;
}

__device__ void plan(Gpu& gpu, Frame frame) {
  auto* heights = gpu.state<int>("heights", kHeights);
  auto* slopes = gpu.state<int>("slopes", kHeights);
  gpu.fill<course::height>(heights, kHeights)(kHeights, frame.time);
  gpu.launch<differences>(blocks_for(kHeights, kThreads), kThreads)(heights, slopes, kHeights);
  gpu.check<course::rise>(slopes, kHeights - 1, 0)(kHeights, frame.time);
}
