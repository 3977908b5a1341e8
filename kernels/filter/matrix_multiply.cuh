// One multiplication of small matrices on the tensor cores, which a whole warp makes together.
//
// Each lane holds a few elements of each matrix. A lane's "group" is its number divided by 4, and its "place" is the
// remainder. A word of a factor holds two halves or four bytes, which follow one another along the dimension that is
// summed over. That dimension is 8 words long, and a lane holds words `place` and `place` + 4 of it.
#pragma once

#include "kernels/runtime/cuda_check.h"

namespace kernelscope {

/// 16 rows. A lane has its first word of row `group` and of row `group` + 8, and then its second word of each.
struct LeftFactor {
  unsigned words[4];
};

/// 8 columns. A lane has its two words of column `group`.
struct RightFactor {
  unsigned words[2];
};

/// 16 × 8 sums. A lane has columns 2 `place` and the next: first of row `group`, and then of row `group` + 8.
template <typename Sum>
struct Product {
  Sum values[4];
};

/// Adds `left` times `right` to `sum`, for factors of halves. Turing does it in smaller pieces.
__device__ inline void multiply_add([[maybe_unused]] const LeftFactor& left, [[maybe_unused]] const RightFactor& right,
                                    [[maybe_unused]] Product<float>& sum) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
      : "+f"(sum.values[0]), "+f"(sum.values[1]), "+f"(sum.values[2]), "+f"(sum.values[3])
      : "r"(left.words[0]), "r"(left.words[1]), "r"(left.words[2]), "r"(left.words[3]), "r"(right.words[0]),
        "r"(right.words[1]));
#elif __CUDA_ARCH__ >= 750
#pragma unroll
  for (int word = 0; word < 2; ++word) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sum.values[0]), "+f"(sum.values[1]), "+f"(sum.values[2]), "+f"(sum.values[3])
        : "r"(left.words[2 * word]), "r"(left.words[(2 * word) + 1]), "r"(right.words[word]));
  }
#endif
}

/// The same for factors of unsigned bytes.
__device__ inline void multiply_add([[maybe_unused]] const LeftFactor& left, [[maybe_unused]] const RightFactor& right,
                                    [[maybe_unused]] Product<unsigned>& sum) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sum.values[0]), "+r"(sum.values[1]), "+r"(sum.values[2]), "+r"(sum.values[3])
      : "r"(left.words[0]), "r"(left.words[1]), "r"(left.words[2]), "r"(left.words[3]), "r"(right.words[0]),
        "r"(right.words[1]));
#elif __CUDA_ARCH__ >= 750
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sum.values[2 * (i % 2)]), "+r"(sum.values[(2 * (i % 2)) + 1])
        : "r"(left.words[i]), "r"(right.words[i / 2]));
  }
#endif
}

/// Whether `kernel`, as the GPU will run it, was compiled for Turing or later. Otherwise multiply_add() does nothing.
template <typename Function>
bool has_matrix_multiply(Function kernel) {
  constexpr int kTuring = 75;
  cudaFuncAttributes attributes{};
  KS_CUDA(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion >= kTuring;
}

}  // namespace kernelscope
