// Histogram, step 2: each block counts into bins of its own in
// shared memory, where an atomic addition is quick and no other
// block is in the way. At the end it adds them to the real bins,
// a different one for each lane.
//
// global_atomic_turns falls from 32,956 to 1,748.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 4096, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 4096, "Of the input");

constexpr int kThreads = 256;

__global__ void histogram(const unsigned char* levels, int* bins, int n) {
  __shared__ int own[course::kBins];
  for (int bin = threadIdx.x; bin < course::kBins; bin += kThreads) own[bin] = 0;  // it starts with any old values
  __syncthreads();
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i < n) atomicAdd(&own[levels[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < course::kBins; bin += kThreads) {
    if (own[bin] > 0) atomicAdd(&bins[bin], own[bin]);
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [levels, bins] = course::picture_to_count(gpu, frame, rows, columns);
  gpu.launch<histogram>(blocks_for(rows * columns, kThreads), kThreads)(levels, bins, rows * columns);
  gpu.check<course::occurrences>(bins, course::kBins, 0)(levels, rows * columns);
}
