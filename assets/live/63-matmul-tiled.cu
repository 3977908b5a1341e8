// Matrix multiply, step 3: the threads of a block need the same
// rows of A and columns of B. So they load a tile of each into
// shared memory, one element a thread, and every element is then
// used 32 times.
//
// global_load_requests falls from 131,072 to 4,096.
#include "live_course.h"

KS_PARAMETER(int, side, 128, 1, 8192, "Rows and columns of each matrix");

constexpr int kTile = 32;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = (blockIdx.y * kTile) + y;
  const int column = (blockIdx.x * kTile) + x;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    // A thread that is past the edge still has to load, and to reach the barriers. Zeros add nothing.
    a_tile[y][x] = row < n && first + x < n ? a[(row * n) + first + x] : 0;
    b_tile[y][x] = first + y < n && column < n ? b[((first + y) * n) + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();  // all have finished with these tiles before any loads the next
  }
  if (row < n && column < n) c[(row * n) + column] = sum;
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [a, b, c] = course::matrices_to_multiply(gpu, frame, side);
  const dim3 threads(kTile, kTile);
  gpu.launch<multiply>(blocks_for(dim3(side, side), threads), threads)(a, b, c, side);
  gpu.check<course::product>(c, 1L * side * side, course::product_tolerance(side))(a, b, side);
}
