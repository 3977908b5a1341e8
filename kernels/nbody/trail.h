// Where the bodies of a small system have lately been.
#pragma once

#include "kernels/nbody/simulation.h"

namespace kernelscope::nbody {

/// A ring of kTrailLength places for each body.
struct Trail {
  Vec3f* places = nullptr;
  std::int64_t first_step = 0;
  int steps_apart = 0;  // 0 for no trail

  [[nodiscard]] KS_HOST_DEVICE Vec3f& at(std::int64_t sample, std::size_t body) const {
    return places[(body * kTrailLength) + (sample % kTrailLength)];
  }

  KS_HOST_DEVICE void record(std::int64_t step, std::size_t body, Vec3f position) const {
    if (steps_apart > 0 && (step - first_step) % steps_apart == 0)
      at((step - first_step) / steps_apart, body) = position;
  }
};

template <typename Real>
struct RecordTrail {
  Trail trail;
  std::int64_t step;
  const Vec4<Real>* bodies;

  KS_HOST_DEVICE void operator()(std::size_t body) const {
    trail.record(step, body, bodies[body].xyz().template as<float>());
  }
};

}  // namespace kernelscope::nbody
