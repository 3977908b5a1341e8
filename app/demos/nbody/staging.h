// Where a system appears in the view.
#pragma once

#include "app/core/frame.h"
#include "kernels/nbody/extent.h"
#include "kernels/nbody/half_view.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope::nbody {

inline constexpr Vec3f kUsualEye{0, 7.4F, 7.2F};

// A file is drawn in its own units, unless a camera's floats cannot hold them.
Camera camera_for(const Extent& extent);
Look look_for(const Extent& extent, Coloring coloring);

HalfView half_of_view(const Frame& frame, bool is_right);
/// A line down the middle of the view.
LineSegment divider_for(const Camera& camera);
/// Around the camera's target.
Look at_half_size(Look look, const Camera& camera);

}  // namespace kernelscope::nbody
