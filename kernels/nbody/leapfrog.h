// The kernels of a step other than the sum of pulls; each has a thread for each body.
#pragma once

#include <cstddef>

#include "kernels/nbody/simulation.h"

namespace kernelscope::nbody {

/// One moment of the simulation, on its device.
template <typename Real>
struct Moment {
  Vec4<Real>* bodies;      // position and mass
  Vec4<Real>* velocities;  // and Body::origin
  Vec4<Real>* pulls;
};

/// The first half of a step, which also clears the pulls for their sum.
template <typename Real>
struct KickAndDrift {
  Moment<Real> now, next;
  Real kick;  // G dt / 2
  Real dt;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    const Vec3<Real> velocity = now.velocities[i].xyz() + (now.pulls[i].xyz() * kick);
    next.velocities[i] = with_w(velocity, now.velocities[i].w);
    next.bodies[i] = with_w(now.bodies[i].xyz() + (velocity * dt), now.bodies[i].w);
    next.pulls[i] = {};
  }
};

template <typename Real>
struct KickAndDamp {
  Moment<Real> next;
  Real kick;
  Real damping;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    const Vec4<Real> velocity = next.velocities[i];
    next.velocities[i] = with_w((velocity.xyz() + (next.pulls[i].xyz() * kick)) * damping, velocity.w);
  }
};

/// Adds up the energy of every kParts-th body; the host adds the parts.
template <typename Real>
struct SumEnergy {
  static constexpr std::size_t kParts = 2048;

  Moment<Real> moment;
  std::size_t count;
  double gravity;
  double* parts;

  KS_HOST_DEVICE void operator()(std::size_t part) const {
    double sum = 0;
    for (std::size_t i = part; i < count; i += kParts) {
      const Vec3d velocity = moment.velocities[i].xyz().template as<double>();
      sum += moment.bodies[i].w * (dot(velocity, velocity) - (gravity * moment.pulls[i].w)) / 2;
    }
    parts[part] = sum;
  }
};

template <typename Real>
struct PaintBody {
  Moment<Real> now;
  Coloring coloring;
  Vec4f* points;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    constexpr float kMiddleSpeed = 0.75F;  // which gets the middle of the palette
    const Vec3f velocity = now.velocities[i].xyz().template as<float>() / kMiddleSpeed;
    const float pace = dot(velocity, velocity);
    const float shade =
        coloring == Coloring::kSpeed ? 1 - (1 / (1 + (pace * pace))) : static_cast<float>(now.velocities[i].w);
    points[i] = with_w(now.bodies[i].xyz().template as<float>(), shade);
  }
};

}  // namespace kernelscope::nbody
