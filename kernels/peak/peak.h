// A kernel that does almost nothing but arithmetic, to measure a device's peak rate.
#pragma once

#include <span>

#include "kernels/runtime/device.h"

namespace kernelscope {

inline constexpr int kMultiplyAddsInThread = 1 << 15;

/// A thread for each of `counts` adds `one` that many times, by multiply-adds, and stores the sum.
template <typename Real>
void count_by_multiply_adds(Device device, Real one, std::span<Real> counts);

}  // namespace kernelscope
