// Scan, step 2: the rounds happen in shared memory. Blocks
// cannot wait for each other, so there are three launches: each
// block scans its slice, one block scans the slices' totals, and
// every element adds the total of the slices before its own.
//
// global_load_sectors falls from 260,094 to 18,424.
#include "live_course.h"

KS_PARAMETER(int, count, 65536, 1, 268435456, "Numbers to add up");

constexpr int kThreads = 256;
constexpr int kMaxSlices = 2048;

/// Returns the sum of the values of the block's threads, up to this one. All of them must call it.
__device__ int block_scan(int value, int& total) {
  __shared__ int sums[kThreads];
  const int t = threadIdx.x;
  sums[t] = value;
  __syncthreads();
  for (int distance = 1; distance < kThreads; distance *= 2) {
    if (t >= distance) value += sums[t - distance];
    __syncthreads();  // all have read before any writes
    sums[t] = value;
    __syncthreads();
  }
  total = sums[kThreads - 1];
  __syncthreads();  // the next call writes `sums` again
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
