// SHA-256 is all rotations, logic and additions, and a multiprocessor has half as many integer units for those as it
// can issue instructions. The multipliers stand idle beside them, so this kernel adds by x * 1 + y, with a 1 that the
// compiler cannot see. A thread tries several nonces, which lets the rounds and message words that no nonce changes
// move out of the loop. Only the top word is used, so the last three rounds fall away. The integer units bound it.
#include <algorithm>

#include "kernels/nonce/slice.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::nonce {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kMaxInThread = 16;
constexpr unsigned kMinBlocks = 2048;
constexpr int kWarpShift = 5;

struct AddByMultiplier {
  Word one;

  __host__ __device__ Word operator()(Word left, Word right) const { return (left * one) + right; }
};

__global__ void __launch_bounds__(kThreads) search_kernel(Slice slice, unsigned per_thread, AddByMultiplier add) {
  Word index = (blockIdx.x * per_thread * kThreads) + threadIdx.x;
#pragma unroll 1
  for (unsigned turn = 0; turn < per_thread; ++turn, index += kThreads) {
    const bool is_inside = index < slice.count;
    const Word top = top_of(slice.midstate.hash(slice.nonce(index), add));
    // Where a warp lies within one cell, only its lowest hash can matter.
    const Word warp_lowest = min_over_warp(is_inside ? top : ~Word{0});
    if (is_inside && (top == warp_lowest || slice.cell_shift < kWarpShift)) slice.note(index, top);
  }
}

}  // namespace

void search_tuned(const Slice& slice) {
  const unsigned per_thread = std::clamp(slice.count / (kMinBlocks * kThreads), 1U, kMaxInThread);
  launch("nonce",
         [&] { search_kernel<<<divide_up(slice.count, per_thread * kThreads), kThreads>>>(slice, per_thread, {1}); });
}

}  // namespace kernelscope::nonce
