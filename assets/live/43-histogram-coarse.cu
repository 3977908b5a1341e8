// Histogram, step 3: clearing and adding up 256 bins is a lot of
// work for a block that counts only 256 pixels. With fewer
// blocks that each count more, that work is done less often.
//
// global_atomic_requests falls from 1,748 to 96.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 4096, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 4096, "Of the input");

constexpr int kThreads = 256;
constexpr int kEach = 32;

__global__ void histogram(const unsigned char* levels, int* bins, int n) {
  __shared__ int own[course::kBins];
  for (int bin = threadIdx.x; bin < course::kBins; bin += kThreads) own[bin] = 0;  // it starts with any old values
  __syncthreads();
  for (int i = (blockIdx.x * kThreads) + threadIdx.x; i < n; i += gridDim.x * kThreads) atomicAdd(&own[levels[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < course::kBins; bin += kThreads) {
    if (own[bin] > 0) atomicAdd(&bins[bin], own[bin]);
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [levels, bins] = course::picture_to_count(gpu, frame, rows, columns);
  gpu.launch<histogram>(blocks_for(rows * columns, kThreads * kEach), kThreads)(levels, bins, rows * columns);
  gpu.check<course::occurrences>(bins, course::kBins, 0)(levels, rows * columns);
}
