// The rough size of a system of bodies, in its own units.
#pragma once

#include <span>

#include "kernels/nbody/body.h"

namespace kernelscope::nbody {

/// From a sample, and not swayed by outliers. No size is 0.
struct Extent {
  Vec3d center;
  double radius = 1;  // holds most of the bodies, or all of a few
  double speed = 1;   // the median
  double mass = 1;    // in all
};

Extent extent_of(std::span<const Body> bodies);

}  // namespace kernelscope::nbody
