// The units that a simulation works in. They make its size and mass about 1, so that a float holds its sums whatever
// the user's units are. They are powers of two, so converting causes no rounding error.
#pragma once

#include <cmath>

#include "kernels/nbody/extent.h"

namespace kernelscope::nbody {

struct Units {
  double length;
  double mass;

  explicit Units(const Extent& extent) : length(power_near(extent.radius)), mass(power_near(extent.mass)) {}

  [[nodiscard]] Physics inner(Physics physics) const {
    physics.gravity *= acceleration() / length;
    physics.softening /= length;
    return physics;
  }
  /// For G = 1.
  [[nodiscard]] double acceleration() const { return mass / length / length; }
  [[nodiscard]] double energy() const { return mass * length * length; }

 private:
  static double power_near(double size) { return std::ldexp(1, std::ilogb(size)); }
};

}  // namespace kernelscope::nbody
