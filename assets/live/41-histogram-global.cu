// Histogram, step 1: a thread adds 1 to the bin of its pixel.
// Neighbouring pixels are alike, so the lanes of a warp often
// want the same bin, and take turns; so do all the blocks. Try
// --input=photo.jpg.
//
// Watch global_atomic_turns: 32,956, for 3,072 requests.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 4096, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 4096, "Of the input");

constexpr int kThreads = 256;

__global__ void histogram(const unsigned char* levels, int* bins, int n) {
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i < n) atomicAdd(&bins[levels[i]], 1);
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [levels, bins] = course::picture_to_count(gpu, frame, rows, columns);
  gpu.launch<histogram>(blocks_for(rows * columns, kThreads), kThreads)(levels, bins, rows * columns);
  gpu.check<course::occurrences>(bins, course::kBins, 0)(levels, rows * columns);
}
