// The kernels that measure a state. Each thread sums a part, and the host adds the parts.
#pragma once

#include "kernels/nbody/direct_sum.h"
#include "kernels/nbody/leapfrog.h"

namespace kernelscope::nbody {

inline constexpr std::size_t kSumParts = 8192;

template <typename Real>
struct SumEnergy {
  Moment<Real> moment;
  std::size_t count;
  double gravity;
  double* parts;

  KS_HOST_DEVICE void operator()(std::size_t part) const {
    double sum = 0;
    for (std::size_t i = part; i < count; i += kSumParts) {
      const Vec3d velocity = moment.velocities[i].xyz().template as<double>();
      sum += moment.bodies[i].w * (dot(velocity, velocity) - (gravity * moment.accelerations[i].w)) / 2;
    }
    parts[part] = sum;
  }
};

/// For each sampled body, writes `parts` partial sums of its exact acceleration, followed by the acceleration that the
/// simulation computed.
template <typename Real>
struct SampleForces {
  Moment<Real> moment;
  std::size_t count;
  Real softening_squared;
  std::uint64_t seed;
  std::size_t parts;
  std::size_t first;  // the index in `sums` of this launch's first thread
  Vec3d* sums;

  KS_HOST_DEVICE void operator()(std::size_t thread) const {
    const std::size_t index = first + thread;
    const std::size_t body = Random(seed, index / (parts + 1)).below(count);
    const std::size_t part = index % (parts + 1);
    Vec3<Real> sum = part == parts ? moment.accelerations[body].xyz() : Vec3<Real>{};
    const Vec3<Real> position = moment.bodies[body].xyz();
    for (std::size_t other = part; part < parts && other < count; other += parts)
      sum += acceleration_from(moment.bodies[other], position, softening_squared).xyz();
    sums[index] = sum.template as<double>();
  }
};

template <typename Real>
struct Locate {
  const Vec4<Real>* bodies;
  double length_unit;
  Vec3d* positions;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    positions[i] = bodies[i].xyz().template as<double>() * length_unit;
  }
};

template <typename Real>
struct SumSquaredDistances {
  const Vec4<Real>* bodies;
  double length_unit;
  std::span<const Vec3d> others;
  double* parts;

  KS_HOST_DEVICE void operator()(std::size_t part) const {
    double sum = 0;
    for (std::size_t i = part; i < others.size(); i += kSumParts) {
      const Vec3d apart = (bodies[i].xyz().template as<double>() * length_unit) - others[i];
      sum += dot(apart, apart);
    }
    parts[part] = sum;
  }
};

}  // namespace kernelscope::nbody
