// Stencil, step 2: a block loads its tile into shared memory
// once, with a halo: the margin that its outer points need. The
// 17 loads for each point then come from there.
//
// global_load_requests falls from 52,224 to 4,800.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 16384, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 16384, "Of the input");

constexpr int kRadius = 4;
constexpr int kTile = 32;
constexpr int kSpan = kTile + (2 * kRadius);

__global__ void stencil(course::Field in, float* out) {
  __shared__ float tile[kSpan][kSpan];
  const int left = (blockIdx.x * kTile) - kRadius;
  const int top = (blockIdx.y * kTile) - kRadius;
  for (int i = (threadIdx.y * kTile) + threadIdx.x; i < kSpan * kSpan; i += kTile * blockDim.y) {
    tile[i / kSpan][i % kSpan] = in.get(left + (i % kSpan), top + (i / kSpan));
  }
  __syncthreads();

  const int x = kRadius + threadIdx.x;
  for (int y = kRadius + threadIdx.y; y < kRadius + kTile; y += blockDim.y) {
    float around = 0;
    for (int d = 1; d <= kRadius; ++d) around += tile[y][x - d] + tile[y][x + d] + tile[y - d][x] + tile[y + d][x];
    if (in.contains(left + x, top + y))
      out[((top + y) * in.columns) + left + x] = tile[y][x] - (around / (4 * kRadius));
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [in, out] = course::field_to_filter(gpu, frame, rows, columns);
  gpu.launch<stencil>(blocks_for(dim3(columns, rows), dim3(kTile, kTile)), dim3(kTile, 8))(in, out);
  gpu.check<course::contrast>(out, 1L * rows * columns, course::contrast_tolerance(kRadius))(in, kRadius);
}
