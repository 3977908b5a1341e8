// As much of CUDA as threads can use without cooperating, for the host compiler. It includes no standard header, which
// keeps a reload quick and leaves names such as gamma free for parameters.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the names are CUDA's
#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

// The program looks for these words in the compiler's output.
#define KS_NEEDS_GPU _Pragma("GCC error \"needs a GPU, where threads can cooperate\"")
#define __shared__ KS_NEEDS_GPU
#define __syncthreads KS_NEEDS_GPU
#define __syncthreads_and KS_NEEDS_GPU
#define __syncthreads_or KS_NEEDS_GPU
#define __syncthreads_count KS_NEEDS_GPU
#define __syncwarp KS_NEEDS_GPU
#define __threadfence KS_NEEDS_GPU
#define __threadfence_block KS_NEEDS_GPU
#define __activemask KS_NEEDS_GPU
#define __shfl_sync KS_NEEDS_GPU
#define __shfl_up_sync KS_NEEDS_GPU
#define __shfl_down_sync KS_NEEDS_GPU
#define __shfl_xor_sync KS_NEEDS_GPU
#define __all_sync KS_NEEDS_GPU
#define __any_sync KS_NEEDS_GPU
#define __ballot_sync KS_NEEDS_GPU
#define __match_any_sync KS_NEEDS_GPU
#define __match_all_sync KS_NEEDS_GPU
#define __reduce_add_sync KS_NEEDS_GPU
#define __reduce_min_sync KS_NEEDS_GPU
#define __reduce_max_sync KS_NEEDS_GPU

using size_t = decltype(sizeof(int));
using ptrdiff_t = long;

#define KS_VECTORS(name, Part)                                                           \
  struct alignas(2 * sizeof(Part)) name##2 { Part x, y; };                               \
  struct name##3 { Part x, y, z; };                                                      \
  struct alignas(sizeof(Part) < 8 ? 4 * sizeof(Part) : 16) name##4 { Part x, y, z, w; }; \
  constexpr name##2 make_##name##2(Part x, Part y) { return {x, y}; }                    \
  constexpr name##3 make_##name##3(Part x, Part y, Part z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(Part x, Part y, Part z, Part w) { return {x, y, z, w}; }
KS_VECTORS(char, signed char)
KS_VECTORS(uchar, unsigned char)
KS_VECTORS(short, short)
KS_VECTORS(ushort, unsigned short)
KS_VECTORS(int, int)
KS_VECTORS(uint, unsigned)
KS_VECTORS(float, float)
KS_VECTORS(double, double)

struct dim3 {
  constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1) : x(across), y(down), z(deep) {}
  unsigned x, y, z;
};

inline thread_local uint3 threadIdx, blockIdx, blockDim, gridDim;
inline constexpr int warpSize = 32;

#define KS_UNARY(name)                                             \
  inline float name##f(float x) { return __builtin_##name##f(x); } \
  inline float name(float x) { return __builtin_##name##f(x); }    \
  inline double name(double x) { return __builtin_##name(x); }
#define KS_BINARY(name)                                                        \
  inline float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }    \
  inline double name(auto x, auto y) { return __builtin_##name(x, y); }
// clang-format off
KS_UNARY(sin) KS_UNARY(cos) KS_UNARY(tan) KS_UNARY(asin) KS_UNARY(acos) KS_UNARY(atan) KS_UNARY(sinh) KS_UNARY(cosh)
KS_UNARY(tanh) KS_UNARY(exp) KS_UNARY(exp2) KS_UNARY(exp10) KS_UNARY(expm1) KS_UNARY(log) KS_UNARY(log2)
KS_UNARY(log10) KS_UNARY(log1p) KS_UNARY(sqrt) KS_UNARY(cbrt) KS_UNARY(fabs) KS_UNARY(floor) KS_UNARY(ceil)
KS_UNARY(round) KS_UNARY(trunc) KS_UNARY(rint) KS_UNARY(erf) KS_UNARY(erfc) KS_UNARY(tgamma) KS_UNARY(lgamma)
KS_BINARY(pow) KS_BINARY(atan2) KS_BINARY(hypot) KS_BINARY(fmod) KS_BINARY(remainder) KS_BINARY(fmin) KS_BINARY(fmax)
KS_BINARY(copysign)
    // clang-format on

    inline float fmaf(float x, float y, float z) {
  return __builtin_fmaf(x, y, z);
}
inline double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline auto rsqrt(auto x) { return 1 / sqrt(x); }
inline void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline float sinpif(float x) { return sin(x * 3.14159265358979323846); }
inline float cospif(float x) { return cos(x * 3.14159265358979323846); }
inline bool isnan(auto x) { return __builtin_isnan(x); }
inline bool isinf(auto x) { return __builtin_isinf(x); }
inline bool isfinite(auto x) { return __builtin_isfinite(x); }
inline auto abs(auto x) { return x < 0 ? -x : x; }
inline auto min(auto x, auto y) { return y < x || x != x ? y : x; }  // NOLINT(misc-redundant-expression): NaN loses
inline auto max(auto x, auto y) { return y > x || x != x ? y : x; }  // NOLINT(misc-redundant-expression)

#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __fmaf_rn fmaf
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __trap __builtin_trap
#define memcpy __builtin_memcpy
#define memset __builtin_memset
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
inline unsigned __umulhi(unsigned x, unsigned y) { return (1ULL * x * y) >> 32U; }
inline int __float2int_rn(float x) { return static_cast<int>(rintf(x)); }
inline int __float2int_rd(float x) { return static_cast<int>(floorf(x)); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline auto __ldg(const auto* address) { return *address; }

#define KS_ATOMIC(name, updated)                                                                        \
  template <typename T>                                                                                 \
  T atomic##name(T* address, decltype(T()) value) {                                                     \
    T old;                                                                                              \
    T next;                                                                                             \
    __atomic_load(address, &old, __ATOMIC_RELAXED);                                                     \
    do next = (updated);                                                                                \
    while (!__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
    return old;                                                                                         \
  }
KS_ATOMIC(Add, old + value)
KS_ATOMIC(Sub, old - value)
KS_ATOMIC(Min, min(old, value))
KS_ATOMIC(Max, max(old, value))
KS_ATOMIC(And, old& value)
KS_ATOMIC(Or, old | value)
KS_ATOMIC(Xor, old ^ value)
KS_ATOMIC(Exch, value)
KS_ATOMIC(Inc, old >= value ? 0 : old + 1)

template <typename T>
T atomicCAS(T* address, decltype(T()) expected, decltype(T()) value) {
  __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

extern "C" int printf(const char* format, ...);
extern "C" int dprintf(int stream, const char* format, ...);
#define assert(condition) \
  ((condition) ? void()   \
               : (dprintf(2, "%s:%d: Assertion `%s` failed.\n", __FILE__, __LINE__, #condition), __builtin_trap()))
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
