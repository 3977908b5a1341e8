// The tuned bilateral filter. A block of four warps loads a tile of 32 × 48 pixels, plus a halo as wide as the radius,
// into shared memory. A warp filters 12 rows of the tile, and each lane filters one column of 12 pixels, which it keeps
// in registers with their weighted sums.
//
// The simple kernel reads global memory for every tap (one neighbour of one pixel). Here a lane copies a neighbouring
// column from shared memory to registers once, and reuses it for up to 11 vertical offsets. A tap then reads no memory
// and takes 8 instructions: two for the color distance, two for the weight and four for the sums.
//
// The kernel is compute-bound: its limit is the rate at which the GPU issues instructions.
#include "kernels/bilateral/bilateral_math.h"
#include "kernels/filter/gpu_taps.cuh"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {
namespace {

constexpr int kRows = 12;  // of a lane's column
constexpr int kWarps = 4;  // one above the other
constexpr int kThreads = kWarps * kWarpSize;

// Adding an integer below 2²³ to the bit pattern of this float adds the same amount to its value. That avoids a slow
// conversion from int to float.
constexpr float kCarrier = 0x1p23F;

__host__ __device__ Size tile_size(int radius) { return {kWarpSize + (2 * radius), (kWarps * kRows) + (2 * radius)}; }

struct Column {
  unsigned own[kRows];
  Vec3f sums[kRows] = {};
  float totals[kRows] = {};

  /// Adds the taps at horizontal offset `dx` in groups of `Taps`, from `dy` downwards, for as long as a whole group
  /// fits in the window. `start` is the index in `tile` of this lane's first pixel.
  template <int Taps>
  __device__ void add_runs(const Falloff& falloff, const unsigned* tile, int start, int dx, int& dy) {
    const int pitch = tile_size(falloff.radius).width;
#pragma unroll 1
    for (; dy + Taps - 1 <= falloff.radius; dy += Taps) {
      unsigned others[kRows + Taps - 1];
#pragma unroll
      for (int i = 0; i < kRows + Taps - 1; ++i) others[i] = tile[start + dx + ((dy + i) * pitch)];
#pragma unroll
      for (int tap = 0; tap < Taps; ++tap) {
        const float base = (kWeightExponent + falloff.nearness(dx, dy + tap)) - (kCarrier * falloff.per_distance);
#pragma unroll
        for (int i = 0; i < kRows; ++i) {
          const float carried = __int_as_float(add_distance(__float_as_int(kCarrier), own[i], others[tap + i]));
          const float weight = power_of_two((carried * falloff.per_distance) + base);
          sums[i] += weight * tiny_color_of(others[tap + i]);
          totals[i] += weight;
        }
      }
    }
  }
};

__global__ void __launch_bounds__(kThreads, 4) bilateral_kernel(FilterJob<Rgba8> job, Falloff falloff) {
  extern __shared__ unsigned tile[];
  const int radius = falloff.radius;
  const auto [width, height] = tile_size(radius);
  const int lane = static_cast<int>(threadIdx.x % kWarpSize);
  const int warp = static_cast<int>(threadIdx.x / kWarpSize);
  const int left = static_cast<int>(blockIdx.x) * kWarpSize;
  const int top = job.first_row + (static_cast<int>(blockIdx.y) * kWarps * kRows);
  const auto load = [&](int x, int y) { return __ldg(reinterpret_cast<const unsigned*>(&job.in.clamped(x, y))); };
  for (int x = lane; x < width; x += kWarpSize) {
#pragma unroll 8
    for (int y = warp; y < height; y += kWarps)
      tile[(y * width) + x] = load(left - radius + x, top - radius + y) & kColorBits;
  }
  __syncthreads();

  const int first = top + (warp * kRows);
  if (first >= job.end_row) return;
  const int start = ((radius + (warp * kRows)) * width) + radius + lane;
  Column column;
#pragma unroll
  for (int i = 0; i < kRows; ++i) column.own[i] = tile[start + (i * width)];
  for (int dx = -radius; dx <= radius; ++dx) {
    int dy = -radius;
    column.add_runs<11>(falloff, tile, start, dx, dy);
    column.add_runs<3>(falloff, tile, start, dx, dy);
    column.add_runs<1>(falloff, tile, start, dx, dy);
  }

  const int x = left + lane;
  if (x >= job.in.width) return;
  unsigned pixels[kRows];  // read again, because the tile does not keep alpha
#pragma unroll
  for (int i = 0; i < kRows; ++i) pixels[i] = load(x, first + i);
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    const unsigned result = packed_pixel(column.sums[i] * __fdividef(kWeightScale, column.totals[i]), pixels[i]);
    if (first + i < job.end_row) reinterpret_cast<unsigned&>(job.out.at(x, first + i)) = result;
  }
}

}  // namespace

void bilateral_tuned(const FilterJob<Rgba8>& job, const Falloff& falloff) {
  const dim3 blocks(divide_up(job.in.width, kWarpSize), divide_up(job.rows(), kWarps * kRows));
  launch("bilateral", [&] {
    bilateral_kernel<<<blocks, kThreads, tile_size(falloff.radius).area() * sizeof(unsigned)>>>(job, falloff);
  });
}

}  // namespace kernelscope
