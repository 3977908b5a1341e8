// Matrix multiply, step 1: a thread works out one element of C =
// A B, from a row of A and a column of B. The lanes of a warp
// differ in threadIdx.x, which here picks the row, so they read
// 32 different rows of A at once.
//
// Watch global_load_sectors: 2,162,688, which is 32 for each
// load from A.
#include "live_course.h"

KS_PARAMETER(int, side, 128, 1, 8192, "Rows and columns of each matrix");

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  const int row = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int column = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[(row * n) + k] * b[(k * n) + column];
  c[(row * n) + column] = sum;
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [a, b, c] = course::matrices_to_multiply(gpu, frame, side);
  const dim3 threads(32, 32);
  gpu.launch<multiply>(blocks_for(dim3(side, side), threads), threads)(a, b, c, side);
  gpu.check<course::product>(c, 1L * side * side, course::product_tolerance(side))(a, b, side);
}
