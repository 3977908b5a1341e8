// Direct summation: the gravitational acceleration of every body due to every other.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/runtime/device.h"
#include "kernels/runtime/vector.h"

namespace kernelscope::nbody {

/// The arrays are padded to a multiple of this with bodies of no mass.
inline constexpr int kPadding = 512;

/// A part of the pairs, so that a long sum can be spread over launches and frames. Kernels divide the pairs in
/// different ways, so one kernel must do all the parts of a sum.
struct PairRange {
  static constexpr std::int64_t kWhole = 1 << 20;

  std::int64_t first = 0;
  std::int64_t end = kWhole;

  [[nodiscard]] std::int64_t first_of(std::int64_t count) const { return count * first / kWhole; }
  [[nodiscard]] std::int64_t end_of(std::int64_t count) const { return count * end / kWhole; }
};

template <typename Real>
struct ForceJob {
  const Vec4<Real>* bodies;  // position and mass
  /// The kernel adds the acceleration for G = 1 to xyz. With `wants_energy`, it also adds potential terms to w, such
  /// that the total potential energy is -G/2 Σ mass × w.
  Vec4<Real>* accelerations;
  int count;
  Real softening_squared;
  bool wants_energy;
};

/// The softening is kept slightly above zero, so that a body's acceleration due to itself is 0 rather than 0/0 and no
/// kernel needs to test for it. In fp32 that minimum is lost in rounding at distances over 1e-6. The softening is also
/// kept finite, because 0 times it must be 0.
template <typename Real>
Real squared_softening(double softening) {
  constexpr bool kIsFloat = std::is_same_v<Real, float>;
  return static_cast<Real>(std::clamp(softening * softening, kIsFloat ? 1e-20 : 1e-180, kIsFloat ? 1e38 : 1e300));
}

template <typename Real>
void add_accelerations(Device device, Kernel kernel, const ForceJob<Real>& job, PairRange range);

/// The acceleration of a body at `position` due to `other`, with the magnitude of the potential in w, as in
/// ForceJob::accelerations. The caller must skip the body itself, whose w would not be 0.
template <typename Real>
KS_HOST_DEVICE Vec4<Real> acceleration_from(Vec4<Real> other, Vec3<Real> position, Real softening_squared) {
  const Vec3<Real> towards = other.xyz() - position;
  const Real distance_squared = dot(towards, towards);
  const Real inverse = 1 / std::sqrt(distance_squared + softening_squared);
  const Real potential = other.w * inverse;
  return with_w(towards * (potential * inverse * inverse), potential);
}

template <typename Real>
void add_accelerations_on_cpu(const ForceJob<Real>& job, PairRange range);
template <typename Real>
void add_accelerations_tuned(Device device, const ForceJob<Real>& job, PairRange range);

}  // namespace kernelscope::nbody
