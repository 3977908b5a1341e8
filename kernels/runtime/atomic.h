// Atomic operations for functors that run on either the GPU or the CPU. Each returns the value that was in memory
// before the operation. They are "relaxed": they do not order any other memory accesses.
#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "kernels/runtime/portable.h"

namespace kernelscope {

template <typename T>
KS_HOST_DEVICE T atomic_load(T& place) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(&place);
#else
  return std::atomic_ref(place).load(std::memory_order_relaxed);
#endif
}

template <typename T>
KS_HOST_DEVICE T atomic_add(T& place, T value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&place, value);
#else
  return std::atomic_ref(place).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// Stores `value`. Unlike the others, this does order memory: a thread that gets back another thread's value also sees
/// all that the other thread wrote before. So of two threads that meet here, the second can finish the work of both.
KS_HOST_DEVICE inline int atomic_hand_over(int& place, int value) {
#if __CUDA_ARCH__ >= 700
  asm volatile("atom.acq_rel.gpu.exch.b32 %0, [%1], %0;" : "+r"(value) : "l"(&place) : "memory");
  return value;
#elif defined(__CUDA_ARCH__)
  __threadfence();
  value = atomicExch(&place, value);
  __threadfence();
  return value;
#else
  return std::atomic_ref(place).exchange(value, std::memory_order_acq_rel);
#endif
}

/// Stores `value` if `place` holds `expected`.
KS_HOST_DEVICE inline unsigned long long atomic_replace(unsigned long long& place, unsigned long long expected,
                                                        unsigned long long value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&place, expected, value);
#else
  std::atomic_ref(place).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#endif
}

/// Floats must not be negative. The GPU version compares their bit patterns as integers, which gives the right order
/// only for values of 0 or more.
template <typename T>
KS_HOST_DEVICE T atomic_min(T& place, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    return __int_as_float(atomicMin(reinterpret_cast<int*>(&place), __float_as_int(value)));
  } else {
    return atomicMin(&place, value);
  }
#else
  T seen = atomic_load(place);
  while (value < seen && !std::atomic_ref(place).compare_exchange_weak(seen, value, std::memory_order_relaxed))
    continue;
  return seen;
#endif
}

/// As in atomic_min(), floats must not be negative.
template <typename T>
KS_HOST_DEVICE T atomic_max(T& place, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    return __int_as_float(atomicMax(reinterpret_cast<int*>(&place), __float_as_int(value)));
  } else {
    return atomicMax(&place, value);
  }
#else
  T seen = atomic_load(place);
  while (value > seen && !std::atomic_ref(place).compare_exchange_weak(seen, value, std::memory_order_relaxed))
    continue;
  return seen;
#endif
}

}  // namespace kernelscope
