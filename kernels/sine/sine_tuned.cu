// The tuned sine wave. The height of a vertex is a sine that depends on its column times a cosine that depends on its
// row. The simple kernel computes both for every vertex. Here a block covers 128 columns by 8 rows. A thread writes one
// column of that, and computes its sine once, into a register. Each lane also computes the cosine of one row, and the
// warp exchanges those by shuffle, so no shared memory is needed.
//
// What remains is one coalesced 16-byte store per vertex, so the kernel is memory-bound.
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
