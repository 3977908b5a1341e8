// Matrix multiply, step 2: threadIdx.x picks the column. Now the
// lanes of a warp all read the same element of A, and 32
// neighbours in B.
//
// global_load_sectors falls from 2,162,688 to 327,680.
#include "live_course.h"

KS_PARAMETER(int, side, 128, 1, 8192, "Rows and columns of each matrix");

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  const int row = (blockIdx.y * blockDim.y) + threadIdx.y;
  const int column = (blockIdx.x * blockDim.x) + threadIdx.x;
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
