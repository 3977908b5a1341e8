// The tuned Lyapunov kernel. The exponent is the mean of ln |r (1 - 2v)| over the steps of the logistic map v = r v (1
// - v). The simple kernel takes a logarithm at every step. This one splits the sum in two. The sum of ln r follows from
// how often each letter of the sequence occurs. The sum of ln |1 - 2v| is the logarithm of a product, so one logarithm
// serves ten steps. With w = 2v, a step takes three instructions: two for the map and one for the product.
//
// A thread keeps sixteen voxels of one row in registers, and looks up each step's letter once for all of them. Threads
// do not communicate, so there is no shared memory, and all lanes of a warp take the same branch at each step.
//
// The kernel is compute-bound: its limit is the rate at which the GPU issues arithmetic instructions.
#include "kernels/lyapunov/rows.h"
#include "kernels/runtime/cuda_check.h"

namespace kernelscope::lyapunov {
namespace {

constexpr int kThreads = 128;

/// __log2f spends three more instructions on subnormal numbers, which a product never is.
__device__ __forceinline__ float quick_log2(float value) {
  float result = 0;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// The voxels of one thread, in registers.
struct Orbits {
  float a[kVoxelsInThread];
  float half_a[kVoxelsInThread];
  float w[kVoxelsInThread];
  float product[kVoxelsInThread];

  __device__ __forceinline__ void advance(int voxel, float rate, float half_rate) {
    w[voxel] *= fmaf(-half_rate, w[voxel], rate);
    product[voxel] = fmaf(-product[voxel], w[voxel], product[voxel]);
  }

  /// Every thread has the same letter at a given step, so this branch causes no warp divergence.
  __device__ __forceinline__ void step(int letter, Rates rates) {
    if (letter == 0) {
#pragma unroll
      for (int voxel = 0; voxel < kVoxelsInThread; ++voxel) advance(voxel, a[voxel], half_a[voxel]);
    } else {
      const float rate = rates.of(letter);
#pragma unroll
      for (int voxel = 0; voxel < kVoxelsInThread; ++voxel) advance(voxel, rate, rate / 2);
    }
  }
};

__global__ void __launch_bounds__(kThreads) lyapunov_kernel(const KS_GRID_CONSTANT Rows rows, int row_threads) {
  const int thread = static_cast<int>((blockIdx.x * kThreads) + threadIdx.x);
  const int row = thread / row_threads;
  const int first_x = thread % row_threads;
  if (row >= rows.count) return;
  const Rates rates = rows.rates(first_x, row);
  Orbits orbits;
  float doublings[kVoxelsInThread];
#pragma unroll
  for (int voxel = 0; voxel < kVoxelsInThread; ++voxel) {
    orbits.a[voxel] = rows.rate_a(first_x + (voxel * row_threads));
    orbits.half_a[voxel] = orbits.a[voxel] / 2;
    orbits.w[voxel] = 1;
    orbits.product[voxel] = doublings[voxel] = 0;
  }

  int cursor = 0;
  int next_letter = rows.take_letter(cursor);  // a step ahead, so that no branch waits for it
  const auto step = [&] {
    const int letter = next_letter;
    next_letter = rows.take_letter(cursor);
    orbits.step(letter, rates);
  };
  for (int settled = 0; settled < rows.orbit.settle; ++settled) step();
  for (int left = rows.orbit.iterations; left > 0; left -= kFactorsInProduct) {
#pragma unroll
    for (float& product : orbits.product) product = kHeadroom;
#pragma unroll
    for (int factor = 0; factor < kFactorsInProduct; ++factor) {
      if (factor < left) step();
    }
#pragma unroll
    for (int voxel = 0; voxel < kVoxelsInThread; ++voxel)
      doublings[voxel] += quick_log2(fabsf(orbits.product[voxel])) - kHeadroomBits;
  }

  const float other_parts = rows.part_of_b_to_d(rates);
#pragma unroll
  for (int voxel = 0; voxel < kVoxelsInThread; ++voxel) {
    const int x = first_x + (voxel * row_threads);
    if (x < rows.grid.extent.x) rows.exponent(x, row) = rows.finish(doublings[voxel], orbits.a[voxel], other_parts);
  }
}

}  // namespace

void compute_rows_tuned(const Rows& rows) {
  const int row_threads = divide_up(rows.grid.extent.x, kVoxelsInThread);
  launch("lyapunov",
         [&] { lyapunov_kernel<<<divide_up(rows.count * row_threads, kThreads), kThreads>>>(rows, row_threads); });
}

}  // namespace kernelscope::lyapunov
