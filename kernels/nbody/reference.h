// Serial sums and closed forms, for checking the simulation.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/nbody/body.h"

namespace kernelscope::nbody {

struct ReferenceAcceleration {
  Vec3d acceleration;  // for G = 1
  double gross = 0;    // the sum of its terms' sizes, which rounding errors grow with
};

ReferenceAcceleration reference_acceleration(std::span<const Body> bodies, double softening, std::size_t index);
double reference_energy(std::span<const Body> bodies, const Physics& physics);
std::vector<Body> reference_step(std::vector<Body> bodies, const Physics& physics);

/// Two bodies with a total mass of 1, on an orbit of semi-major axis 1 and period 2π, at `time` after their closest
/// approach. From Kepler's equation.
std::vector<Body> kepler_pair(double eccentricity, double time);

}  // namespace kernelscope::nbody
