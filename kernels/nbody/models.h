// Built-in initial conditions, in units where G is 1 and a galaxy's mass and size are about 1.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/nbody/body.h"

namespace kernelscope::nbody {

enum class Model : std::uint8_t { kCollision, kDisc, kPlummer, kShell, kRandom };

/// The masses are unequal. The center of mass is at rest at the origin.
std::vector<Body> make_bodies(Model model, int count, std::uint64_t seed);

}  // namespace kernelscope::nbody
