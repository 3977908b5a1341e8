// Transpose, step 2: a block turns a tile over in shared memory,
// so that a warp both reads and writes global memory along a
// row. Such accesses are called coalesced.
//
// global_store_sectors falls from 98,304 to 12,288.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 16384, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 16384, "Of the input");

constexpr int kTile = 32;
constexpr int kRowsAtOnce = 8;

__global__ void transpose(const float* in, float* out, int height, int width) {
  __shared__ float tile[kTile][kTile];
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < kTile; y += kRowsAtOnce) {
    if (left + x < width && top + y < height) tile[y][x] = in[((top + y) * width) + left + x];
  }
  __syncthreads();  // a thread writes out what others have read in
  for (int y = threadIdx.y; y < kTile; y += kRowsAtOnce) {
    if (top + x < height && left + y < width) out[((left + y) * height) + top + x] = tile[x][y];
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [in, out] = course::picture_to_transpose(gpu, frame, rows, columns);
  const dim3 blocks = blocks_for(dim3(columns, rows), dim3(kTile, kTile));
  gpu.launch<transpose>(blocks, dim3(kTile, kRowsAtOnce))(in, out, rows, columns);
  gpu.check<course::transposed>(out, 1L * rows * columns, 0)(in, rows, columns);
}
