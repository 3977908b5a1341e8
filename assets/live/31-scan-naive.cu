// Scan, step 1: each output is the sum of the inputs up to its
// own place. In Hillis and Steele's method, every element adds
// the one that is 1 before it, then 2, then 4, and so on. Each
// round is a launch that reads the whole array.
//
// Watch global_load_sectors: 260,094, where the input has 8,192.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;

/// It writes to another array, because other threads are still reading this one.
__global__ void scan(const int* from, int* to, int distance, int n) {
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, sums] = course::numbers_to_scan(gpu, frame, count);
  auto* spare = gpu.state<int>("spare", count);
  int rounds = 1;
  while ((1 << rounds) < count) ++rounds;
  const int* from = values;
  for (int round = 0; round < rounds; ++round) {
    int* to = (rounds - round) % 2 == 1 ? sums : spare;  // so that the last round writes `sums`
    gpu.launch<scan>(blocks_for(count, kThreads), kThreads)(from, to, 1 << round, count);
    from = to;
  }
  gpu.check<course::running_sum>(sums, count, 0)(count, frame.time);
}
