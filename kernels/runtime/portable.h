// What lets one source file compile for the GPU, the CPU, or a machine with no CUDA toolkit.
#pragma once

#ifdef __CUDACC__
#define KS_HOST_DEVICE __host__ __device__
#else
#define KS_HOST_DEVICE
#endif

// Lets a kernel index its argument where it lies in constant memory. Cards before Volta lack this, so there each thread
// may make its own copy, which is slower and gives the same results.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define KS_GRID_CONSTANT
#else
#define KS_GRID_CONSTANT __grid_constant__
#endif

// Fully unrolls the loop that follows. Its array indices then become constants, so the arrays can live in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define KS_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define KS_UNROLL
#else
#define KS_UNROLL _Pragma("GCC unroll 64")
#endif

// Compiles a performance-critical CPU function, and everything that it calls, both with and without AVX2; the version
// to use is chosen when the program loads. Fused multiply-add (FMA) stays off, so both versions round identically.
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
