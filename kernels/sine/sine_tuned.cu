// The height is a sine of the column times a cosine of the row. A thread keeps its column's sine for a strip of
// rows, and each lane of a warp works out one row's cosine for all the others. What is left is the 16-byte store
// of each vertex, so memory bandwidth bounds it.
#include "kernels/runtime/warp.cuh"
#include "kernels/sine/sine_math.h"

namespace kernelscope {
namespace {

constexpr int kThreads = 128;
constexpr int kStripRows = 8;

__global__ void __launch_bounds__(kThreads) sine_kernel(WaveAtTime wave, Vec4f* vertices) {
  const int x = static_cast<int>((blockIdx.x * kThreads) + threadIdx.x);
  const int top = static_cast<int>(blockIdx.y * kStripRows);
  const float u = wave.coordinate(x);
  const float column_factor = wave.column_factor(u);
  const float own_v = wave.coordinate(top + (x % kStripRows));
  const float own_row_factor = wave.row_factor(own_v);
#pragma unroll
  for (int row = 0; row < kStripRows; ++row) {
    const float v = __shfl_sync(kAllLanes, own_v, row);
    const float height = column_factor * __shfl_sync(kAllLanes, own_row_factor, row);
    if (x < wave.grid && top + row < wave.grid) vertices[((top + row) * wave.grid) + x] = {u, height, v, 1};
  }
}

}  // namespace

void sine_wave_tuned(const WaveAtTime& wave, Vec4f* vertices) {
  const dim3 blocks(divide_up(wave.grid, kThreads), divide_up(wave.grid, kStripRows));
  launch("sine", [&] { sine_kernel<<<blocks, kThreads>>>(wave, vertices); });
}

}  // namespace kernelscope
