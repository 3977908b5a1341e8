// Records errors that a simulation cannot continue from in device memory, so that the host need not wait at each step.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "kernels/runtime/atomic.h"
#include "kernels/runtime/random.h"
#include "kernels/runtime/vector.h"

namespace kernelscope::nbody {

/// Each word is all ones until its error occurs. An atomic minimum keeps the lowest value, which is the first error.
struct Alarm {
  static constexpr unsigned long long kQuiet = ~0ULL;
  static constexpr unsigned kBodyBits = 26;

  unsigned long long non_finite;  // the half step, then the body
  unsigned long long contact;     // two bodies

  /// One non-finite position makes every velocity non-finite, so positions are recorded as the earlier half of a step.
  template <typename Real>
  KS_HOST_DEVICE void require_finite(Vec3<Real> vector, std::int64_t step, bool is_velocity, std::size_t body) {
    if (std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z)) return;
    atomic_min(non_finite, (static_cast<unsigned long long>((2 * step) + is_velocity) << kBodyBits) | body);
  }

  /// Two massless bodies may have the same position.
  template <typename Real>
  KS_HOST_DEVICE void require_apart(const Vec4<Real>* bodies, unsigned long long one, unsigned long long other) {
    if (bodies[one].xyz() != bodies[other].xyz() || bodies[one].w + bodies[other].w == 0) return;
    atomic_min(contact, (std::min(one, other) << kBodyBits) | std::max(one, other));
  }
};

/// Called on the host. The error message names the body.
void throw_if_raised(const Alarm& alarm, const char* precision);

/// Finds bodies at the same position, which is an error when there is no softening. One thread per body inserts it into
/// a hash table keyed by position, where it collides with any other body at that position.
template <typename Real>
struct FindContact {
  const Vec4<Real>* bodies;
  std::span<unsigned long long> table;  // all ones; a power of two, and larger than the bodies
  Alarm* alarm;

  KS_HOST_DEVICE void operator()(std::size_t body) const {
    const Vec3<Real> position = bodies[body].xyz();
    std::uint64_t hash = 0;
    for (const Real part : std::array<Real, 3>{position.x, position.y, position.z}) {
      if (std::isnan(part)) return;
      const double signless_zero = part + 0.0;
      std::uint64_t bits = 0;
      std::memcpy(&bits, &signless_zero, sizeof bits);
      hash = Random(bits, hash).bits();
    }
    for (;; ++hash) {
      const unsigned long long other = atomic_replace(table[hash & (table.size() - 1)], Alarm::kQuiet, body);
      if (other == Alarm::kQuiet) return;
      if (bodies[other].xyz() == position) return alarm->require_apart(bodies, body, other);
    }
  }
};

}  // namespace kernelscope::nbody
