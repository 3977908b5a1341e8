// What lets one source file compile for the GPU, the CPU, or a machine with no CUDA toolkit.
#pragma once

#ifdef __CUDACC__
#define KS_HOST_DEVICE __host__ __device__
#else
#define KS_HOST_DEVICE
#endif

// Unrolls the loop that follows in full, so that the arrays that it indexes become registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define KS_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define KS_UNROLL
#else
#define KS_UNROLL _Pragma("GCC unroll 64")
#endif

// Builds a hot CPU loop, with all that it calls, twice and picks at load time. FMA stays off, so both builds round
// alike.
#if defined(__x86_64__) && !defined(__clang__)
#define KS_WIDE_SIMD __attribute__((target_clones("avx2", "default"), flatten))
#else
#define KS_WIDE_SIMD
#endif

namespace kernelscope {

inline constexpr bool kBuiltWithCuda = KERNELSCOPE_CUDA != 0;

template <typename T>
KS_HOST_DEVICE constexpr T divide_up(T count, T group) {
  return (count + group - 1) / group;
}

template <typename T>
KS_HOST_DEVICE constexpr T round_up(T count, T group) {
  return divide_up(count, group) * group;
}

}  // namespace kernelscope
