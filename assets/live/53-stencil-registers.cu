// Stencil, step 3: a thread takes 8 points, one below the other.
// They share most of their vertical neighbours, so it loads that
// column once and keeps it in registers, which are faster still
// than shared memory.
//
// shared_load_requests falls from 52,224 to 30,720.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 16384, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 16384, "Of the input");

constexpr int kRadius = 4;
constexpr int kTile = 32;
constexpr int kSpan = kTile + (2 * kRadius);
constexpr int kEach = 8;

__global__ void stencil(course::Field in, float* out) {
  __shared__ float tile[kSpan][kSpan];
  const int left = (blockIdx.x * kTile) - kRadius;
  const int top = (blockIdx.y * kTile) - kRadius;
  for (int i = (threadIdx.y * kTile) + threadIdx.x; i < kSpan * kSpan; i += kTile * blockDim.y) {
    tile[i / kSpan][i % kSpan] = in.get(left + (i % kSpan), top + (i / kSpan));
  }
  __syncthreads();

  const int x = kRadius + threadIdx.x;
  const int first = kEach * threadIdx.y;
  // An array stays in registers only if its indices are known at compile time, so the loops are unrolled.
  float column[kEach + (2 * kRadius)];
#pragma unroll
  for (int i = 0; i < kEach + (2 * kRadius); ++i) column[i] = tile[first + i][x];
#pragma unroll
  for (int i = kRadius; i < kRadius + kEach; ++i) {
    const int y = first + i;
    float around = 0;
#pragma unroll
    for (int d = 1; d <= kRadius; ++d) around += tile[y][x - d] + tile[y][x + d] + column[i - d] + column[i + d];
    if (in.contains(left + x, top + y)) out[((top + y) * in.columns) + left + x] = column[i] - (around / (4 * kRadius));
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [in, out] = course::field_to_filter(gpu, frame, rows, columns);
  gpu.launch<stencil>(blocks_for(dim3(columns, rows), dim3(kTile, kTile)), dim3(kTile, kTile / kEach))(in, out);
  gpu.check<course::contrast>(out, 1L * rows * columns, course::contrast_tolerance(kRadius))(in, kRadius);
}
