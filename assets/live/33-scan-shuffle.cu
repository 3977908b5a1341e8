// Scan, step 3: the same idea again, one level down. Each warp
// scans its 32 values by shuffles, and then adds the totals of
// the warps before it. Only block_scan() has changed.
//
// barriers falls from 37,008 to 4,112.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;
constexpr int kMaxSlices = 2048;

/// Returns the sum of the values of the block's threads, up to this one. All of them must call it.
__device__ int block_scan(int value, int& total) {
  __shared__ int totals[kWarps];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    const int earlier = __shfl_up_sync(0xFFFFFFFF, value, distance);
    if (lane >= distance) value += earlier;
  }
  if (lane == 31) totals[warp] = value;
  __syncthreads();
  total = 0;
  for (int other = 0; other < kWarps; ++other) {
    if (other == warp) value += total;
    total += totals[other];
  }
  __syncthreads();  // the next call writes `totals` again
  return value;
}

/// Each block scans `slice` elements by themselves, and notes their total.
__global__ void scan(const int* in, int* out, int* totals, int slice, int n) {
  const int end = min((blockIdx.x + 1) * slice, n);
  int carry = 0;
  for (int first = blockIdx.x * slice; first < end; first += kThreads) {
    const int i = first + threadIdx.x;
    int total = 0;
    const int sum = block_scan(i < end ? in[i] : 0, total);
    if (i < end) out[i] = carry + sum;
    carry += total;
  }
  if (threadIdx.x == 0 && totals != nullptr) totals[blockIdx.x] = carry;
}

__global__ void add_earlier(int* sums, const int* scanned_totals, int slice, int n) {
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i >= slice && i < n) sums[i] += scanned_totals[(i / slice) - 1];
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [values, sums] = course::numbers_to_scan(gpu, frame, count);
  const int slice = kThreads * blocks_for(count, kThreads * kMaxSlices).x;
  const int slices = blocks_for(count, slice).x;
  auto* totals = gpu.state<int>("totals", slices);
  gpu.launch<scan>(slices, kThreads)(values, sums, totals, slice, count);
  gpu.launch<scan>(1, kThreads)(totals, totals, nullptr, slices, slices);
  gpu.launch<add_earlier>(blocks_for(count, kThreads), kThreads)(sums, totals, slice, count);
  gpu.check<course::running_sum>(sums, count, 0)(count, frame.time);
}
