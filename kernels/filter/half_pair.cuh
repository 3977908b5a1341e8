// Two half-precision values (halves) in one 32-bit word, the first in the low bits.
#pragma once

#include <cuda_fp16.h>

namespace kernelscope {

__device__ inline half2 pair_of(unsigned bits) {
  return __halves2half2(__ushort_as_half(bits), __ushort_as_half(bits >> 16U));
}
__device__ inline unsigned bits_of(half2 pair) { return reinterpret_cast<const unsigned&>(pair); }

}  // namespace kernelscope
