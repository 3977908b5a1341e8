// Matrix multiply, step 4: two loads from shared memory for each
// multiplication are still too many. A thread now works out 8 x
// 8 elements of C, in registers. It loads 8 values of A and 8 of
// B, and makes all 64 products of them.
//
// shared_load_requests falls from 131,072 to 16,384.
#include "live_course.h"

KS_PARAMETER(int, side, 128, 1, 8192, "Rows and columns of each matrix");

constexpr int kTile = 128;  // a block works out kTile x kTile elements of C
constexpr int kDepth = 8;   // from kTile x kDepth of A and kDepth x kTile of B at a time
constexpr int kEach = 8;
constexpr int kAcross = kTile / kEach;  // threads each way; a thread's rows, and its columns, are this far apart
constexpr int kThreads = kAcross * kAcross;

// The launch bounds make the compiler use few enough registers for two blocks to share a multiprocessor.
__global__ void __launch_bounds__(kThreads, 2) multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kDepth];
  __shared__ float b_tile[kDepth][kTile];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int x = threadIdx.x % kAcross;
  const int y = threadIdx.x / kAcross;
  const auto load = [n](const float* from, int row, int column) {
    return row < n && column < n ? from[(row * n) + column] : 0;
  };
  // An array stays in registers only if its indices are known at compile time, so the loops over it are unrolled.
  float sums[kEach][kEach] = {};
  for (int first = 0; first < n; first += kDepth) {
    for (int i = threadIdx.x; i < kTile * kDepth; i += kThreads) {
      a_tile[i / kDepth][i % kDepth] = load(a, top + (i / kDepth), first + (i % kDepth));
      b_tile[i / kTile][i % kTile] = load(b, first + (i / kTile), left + (i % kTile));
    }
    __syncthreads();
    for (int k = 0; k < kDepth; ++k) {
#pragma unroll
      for (int i = 0; i < kEach; ++i) {
#pragma unroll
        for (int j = 0; j < kEach; ++j) sums[i][j] += a_tile[y + (i * kAcross)][k] * b_tile[k][x + (j * kAcross)];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
#pragma unroll
    for (int j = 0; j < kEach; ++j) {
      const int row = top + y + (i * kAcross);
      const int column = left + x + (j * kAcross);
      if (row < n && column < n) c[(row * n) + column] = sums[i][j];
    }
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [a, b, c] = course::matrices_to_multiply(gpu, frame, side);
  gpu.launch<multiply>(blocks_for(dim3(side, side), dim3(kTile, kTile)), kThreads)(a, b, c, side);
  gpu.check<course::product>(c, 1L * side * side, course::product_tolerance(side))(a, b, side);
}
