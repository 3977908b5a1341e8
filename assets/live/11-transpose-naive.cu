// Transpose, step 1: a thread moves one element. A warp reads 32
// neighbours in a row, which lie in 4 sectors of 32 bytes. But
// it writes them down a column, where each lies in a sector of
// its own.
//
// Watch global_store_sectors: 98,304, where 12,288 would do.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 16384, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 16384, "Of the input");

__global__ void transpose(const float* in, float* out, int height, int width) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (x < width && y < height) out[(x * height) + y] = in[(y * width) + x];
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [in, out] = course::picture_to_transpose(gpu, frame, rows, columns);
  const dim3 threads(32, 8);
  gpu.launch<transpose>(blocks_for(dim3(columns, rows), threads), threads)(in, out, rows, columns);
  gpu.check<course::transposed>(out, 1L * rows * columns, 0)(in, rows, columns);
}
