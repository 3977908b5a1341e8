// Relaxed atomic operations for functors that run on either device. Each returns the value from before.
#pragma once

#include <atomic>
#include <cstdint>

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

/// Only for numbers of 0 or more, which order as their bits do.
KS_HOST_DEVICE inline float atomic_min(float& place, float value) {
#ifdef __CUDA_ARCH__
  return __int_as_float(atomicMin(reinterpret_cast<int*>(&place), __float_as_int(value)));
#else
  float seen = atomic_load(place);
  while (value < seen && !std::atomic_ref(place).compare_exchange_weak(seen, value, std::memory_order_relaxed))
    continue;
  return seen;
#endif
}

/// Likewise.
KS_HOST_DEVICE inline float atomic_max(float& place, float value) {
#ifdef __CUDA_ARCH__
  return __int_as_float(atomicMax(reinterpret_cast<int*>(&place), __float_as_int(value)));
#else
  float seen = atomic_load(place);
  while (value > seen && !std::atomic_ref(place).compare_exchange_weak(seen, value, std::memory_order_relaxed))
    continue;
  return seen;
#endif
}

}  // namespace kernelscope
