// Matrix multiply, step 7: half as many threads each work out a
// patch of 16 x 8 elements, so 24 loaded values give 128
// products. That takes so many registers that few warps fit on a
// multiprocessor. But each has so much independent work that it
// seldom waits.
//
// shared_load_requests falls from 4,096 to 3,072.
#include "live_course.h"

KS_PARAMETER(int, side, 128, 1, 8192, "Rows and columns of each matrix");

constexpr int kTile = 128;
constexpr int kDepth = 16;
constexpr int kRows = 16;
constexpr int kColumns = 8;
constexpr int kThreads = 128;
constexpr int kLoads = kTile * kDepth / 4 / kThreads;  // by each thread, from each matrix

/// The four floats from `first` on, whose address must be a multiple of 16.
__device__ float4& four(float& first) { return reinterpret_cast<float4&>(first); }

/// Only if n is a multiple of 4 does every row start at such an address. Past an edge there are zeros.
template <bool IsAligned>
__device__ float4 load(const float* from, int row, int column, int n) {
  const auto one = [&](int i) { return row < n && column + i < n ? from[(row * n) + column + i] : 0; };
  if (!IsAligned) return {one(0), one(1), one(2), one(3)};
  return row < n && column < n ? __ldg(reinterpret_cast<const float4*>(&from[(row * n) + column])) : float4{};
}

/// A's tile is kept transposed, so that a thread's rows lie side by side. The padding avoids bank conflicts.
struct alignas(16) Tiles {
  float a[kDepth][kTile + 4];
  float b[kDepth][kTile];
};

/// Adds the product of the tiles to the thread's patch, which is made of groups of four rows and four columns.
__device__ __forceinline__ void multiply_tiles(Tiles& tiles, int x, int y, float (&sums)[kRows][kColumns]) {
#pragma unroll
  for (int k = 0; k < kDepth; ++k) {
    alignas(16) float as[kRows];
    alignas(16) float bs[kColumns];
    for (int i = 0; i < kRows; i += 4) four(as[i]) = four(tiles.a[k][y + (8 * i)]);
    for (int j = 0; j < kColumns; j += 4) four(bs[j]) = four(tiles.b[k][x + (16 * j)]);
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      for (int j = 0; j < kColumns; ++j) sums[i][j] += as[i] * bs[j];
    }
  }
}

template <bool IsAligned>
__global__ void __launch_bounds__(kThreads, 2) multiply(const float* a, const float* b, float* c, int n) {
  __shared__ Tiles both[2];
  const int t = threadIdx.x;
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int x = t % 16 * 4;
  const int y = t / 16 * 4;
  // Where in each tile this thread's load number i lies.
  const auto a_row = [&](int i) { return (t / 2) + (i % 2 * 64); };
  const auto a_column = [&](int i) { return (t % 2 * 4) + (i / 2 * 8); };
  const auto b_row = [&](int i) { return (t / 32) + (i * 4); };
  const int b_column = t % 32 * 4;
  float4 of_a[kLoads];
  float4 of_b[kLoads];
  const auto prefetch = [&](int first) {
    for (int i = 0; i < kLoads; ++i) {
      of_a[i] = load<IsAligned>(a, top + a_row(i), first + a_column(i), n);
      of_b[i] = load<IsAligned>(b, first + b_row(i), left + b_column, n);
    }
  };

  alignas(16) float sums[kRows][kColumns] = {};
  prefetch(0);
  for (int first = 0, turn = 0; first < n; first += kDepth, turn ^= 1) {
    Tiles& tiles = both[turn];
    for (int i = 0; i < kLoads; ++i) {
      for (int j = 0; j < 4; ++j) tiles.a[a_column(i) + j][a_row(i)] = (&of_a[i].x)[j];
      four(tiles.b[b_row(i)][b_column]) = of_b[i];
    }
    __syncthreads();
    // The branch also keeps the compiler from moving these loads down towards their use.
    if (first + kDepth < n) prefetch(first + kDepth);
    multiply_tiles(tiles, x, y, sums);
  }
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) {
      const int row = top + y + (i / 4 * 32) + (i % 4);
      const int column = left + x + (j / 4 * 64) + (j % 4);
      if (row < n && column < n) c[(row * n) + column] = sums[i][j];
    }
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [a, b, c] = course::matrices_to_multiply(gpu, frame, side);
  const dim3 blocks = blocks_for(dim3(side, side), dim3(kTile, kTile));
  if (side % 4 == 0) gpu.launch<multiply<true>>(blocks, kThreads)(a, b, c, side);
  if (side % 4 != 0) gpu.launch<multiply<false>>(blocks, kThreads)(a, b, c, side);
  gpu.check<course::product>(c, 1L * side * side, course::product_tolerance(side))(a, b, side);
}
