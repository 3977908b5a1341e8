// A body as the host holds it, and the laws that move it.
#pragma once

#include <cstdint>

#include "kernels/runtime/vector.h"

namespace kernelscope::nbody {

struct Body {
  double mass = 0;
  Vec3d position;
  Vec3d velocity;
  double origin = 0;  // 0 to 1: where it came from, for its color
};

enum class Solver : std::uint8_t { kDirect, kTree };

struct Physics {
  double dt = 0.02;
  double gravity = 1;
  double softening = 0.05;  // Plummer's: the acceleration at distance r is G m r / (r² + softening²)^1.5
  double damping = 1;       // multiplies every velocity after each step
  Solver solver = Solver::kDirect;
  double theta = 0.7;  // the tree's opening angle, from 0 to 1; its error goes about as the fourth power

  bool operator==(const Physics&) const = default;
};

}  // namespace kernelscope::nbody
