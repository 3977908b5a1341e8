#pragma once

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

/// Stands a tube in the form of a trefoil knot on the origin, facing z. It has 2 * segments * sides smooth triangles.
void add_knot(Scene& scene, float height, int segments, int sides, int material);

}  // namespace kernelscope::raytracer
