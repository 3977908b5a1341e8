// Matrix multiply, step 6: a warp waits for a load only when it
// uses the value. So it asks for the next tiles before it
// multiplies these. With two sets of tiles that take turns,
// called double buffering, one barrier in each round will do.
//
// barriers falls from 256 to 128.
#include "live_course.h"

KS_PARAMETER(int, side, 128, 1, 8192, "Rows and columns of each matrix");

constexpr int kTile = 128;
constexpr int kDepth = 8;
constexpr int kEach = 8;
constexpr int kThreads = 256;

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

template <bool IsAligned>
__global__ void __launch_bounds__(kThreads, 2) multiply(const float* a, const float* b, float* c, int n) {
  __shared__ Tiles both[2];
  const int t = threadIdx.x;
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int x = t % 16 * 4;  // the thread has 4 columns from here on, and 4 more half a tile further
  const int y = t / 16 * 4;  // likewise its rows
  // Where in each tile the four floats lie that this thread loads.
  const int a_row = t / 2;
  const int a_column = t % 2 * 4;
  const int b_row = t / 32;
  const int b_column = t % 32 * 4;
  alignas(16) float sums[kEach][kEach] = {};
  const auto load_a = [&](int first) { return load<IsAligned>(a, top + a_row, first + a_column, n); };
  const auto load_b = [&](int first) { return load<IsAligned>(b, first + b_row, left + b_column, n); };
  float4 of_a = load_a(0);
  float4 of_b = load_b(0);
  for (int first = 0, turn = 0; first < n; first += kDepth, turn ^= 1) {
    Tiles& tiles = both[turn];  // slower warps may still be reading the other
    for (int i = 0; i < 4; ++i) tiles.a[a_column + i][a_row] = (&of_a.x)[i];
    four(tiles.b[b_row][b_column]) = of_b;
    __syncthreads();
    of_a = load_a(first + kDepth);
    of_b = load_b(first + kDepth);
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      alignas(16) float as[kEach];
      alignas(16) float bs[kEach];
      for (int i = 0; i < kEach; i += 4) {
        four(as[i]) = four(tiles.a[k][y + (16 * i)]);
        four(bs[i]) = four(tiles.b[k][x + (16 * i)]);
      }
#pragma unroll
      for (int i = 0; i < kEach * kEach; ++i) sums[i / kEach][i % kEach] += as[i / kEach] * bs[i % kEach];
    }
  }
#pragma unroll
  for (int i = 0; i < kEach * kEach; ++i) {
    const int row = top + y + (i / 32 * 64) + (i / 8 % 4);
    const int column = left + x + (i / 4 % 2 * 64) + (i % 4);
    if (row < n && column < n) c[(row * n) + column] = sums[i / kEach][i % kEach];
  }
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [a, b, c] = course::matrices_to_multiply(gpu, frame, side);
  const dim3 blocks = blocks_for(dim3(side, side), dim3(kTile, kTile));
  if (side % 4 == 0) gpu.launch<multiply<true>>(blocks, kThreads)(a, b, c, side);
  if (side % 4 != 0) gpu.launch<multiply<false>>(blocks, kThreads)(a, b, c, side);
  gpu.check<course::product>(c, 1L * side * side, course::product_tolerance(side))(a, b, side);
}
