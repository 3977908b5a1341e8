// Many steps of a few bodies in one launch, where a launch for each would take far longer than its arithmetic.
#pragma once

#include "kernels/nbody/direct_sum.h"
#include "kernels/nbody/leapfrog.h"
#include "kernels/nbody/trail.h"

namespace kernelscope::nbody {

template <typename Real>
struct FewSteps {
  Moment<Real> now;
  int count;
  int steps;
  Stride<Real> stride;
  Real softening_squared;
  bool forbids_contact;
  Trail trail;

  // The two halves of a step for one body, in place. All bodies must finish each half before any starts the next.

  KS_HOST_DEVICE void drift(const Moment<Real>& moment, int step, int body) const {
    KickAndDrift<Real>{moment, moment, stride.after(step)}(body);
  }

  KS_HOST_DEVICE void settle(const Moment<Real>& moment, int step, int body) const {
    const Vec3<Real> position = moment.bodies[body].xyz();
    Vec4<Real> sum{};
    for (int other = 0; other < count; ++other) {
      const Vec4<Real> acceleration = acceleration_from(moment.bodies[other], position, softening_squared);
      if (other != body) sum += acceleration;
      if (forbids_contact && other < body) stride.alarm->require_apart(moment.bodies, body, other);
    }
    moment.accelerations[body] = sum;
    KickAndDamp<Real>{moment, stride.after(step)}(body);
    trail.record(stride.step + step + 1, body, position.template as<float>());
  }
};

template <typename Real>
void take_steps_tuned(const FewSteps<Real>& job);

}  // namespace kernelscope::nbody
