// The tuned nonce search. Each thread hashes up to 16 nonces, entirely in registers, with no shared memory. A warp
// finds the lowest of its 32 hashes, so that usually only one lane has to look at the results in global memory.
//
// SHA-256 consists of rotations, logic and additions. A multiprocessor can issue instructions twice as fast as its
// integer units can execute those, while its multipliers are idle. So this kernel computes x + y as x * 1 + y, with the
// 1 passed as an argument so that the compiler cannot simplify it. Because a thread tries several nonces, the rounds
// and message words that do not depend on the nonce move out of the loop. Only the top word of the hash is used, so the
// compiler drops the last three rounds.
//
// The kernel is compute-bound, limited by the integer units.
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
    // If all of a warp's nonces belong to the same cell of the picture, only the lowest of its hashes can matter.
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
