// The kernels of a leapfrog step other than the force calculation. Each uses one thread per body.
#pragma once

#include <cstddef>

#include "kernels/nbody/alarm.h"

namespace kernelscope::nbody {

/// One moment of the simulation, on its device.
template <typename Real>
struct Moment {
  Vec4<Real>* bodies;      // position and mass
  Vec4<Real>* velocities;  // and Body::origin
  Vec4<Real>* accelerations;

  KS_HOST_DEVICE void copy(const Moment& from, std::size_t i) const {
    bodies[i] = from.bodies[i];
    velocities[i] = from.velocities[i];
    accelerations[i] = from.accelerations[i];
  }
};

/// The parameters of one step.
template <typename Real>
struct Stride {
  Real kick;  // G dt / 2
  Real dt;
  Real damping;
  std::int64_t step;  // how many steps came before this one
  Alarm* alarm;

  [[nodiscard]] KS_HOST_DEVICE Stride after(int steps) const { return {kick, dt, damping, step + steps, alarm}; }
};

/// The first half of a step. It also zeroes the accelerations, because the force kernels add to them.
template <typename Real>
struct KickAndDrift {
  Moment<Real> now, next;
  Stride<Real> stride;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    const Vec3<Real> velocity = now.velocities[i].xyz() + (now.accelerations[i].xyz() * stride.kick);
    const Vec3<Real> position = now.bodies[i].xyz() + (velocity * stride.dt);
    next.velocities[i] = with_w(velocity, now.velocities[i].w);
    next.bodies[i] = with_w(position, now.bodies[i].w);
    next.accelerations[i] = {};
    stride.alarm->require_finite(position, stride.step, false, i);
  }
};

template <typename Real>
struct KickAndDamp {
  Moment<Real> next;
  Stride<Real> stride;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    const Vec3<Real> velocity =
        (next.velocities[i].xyz() + (next.accelerations[i].xyz() * stride.kick)) * stride.damping;
    next.velocities[i] = with_w(velocity, next.velocities[i].w);
    stride.alarm->require_finite(velocity, stride.step, true, i);
  }
};

}  // namespace kernelscope::nbody
