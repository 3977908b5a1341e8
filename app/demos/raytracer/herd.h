// The benchmark of traversal alone: stored rays against 216 copies of a mesh.
#pragma once

#include "app/core/workload.h"
#include "app/demos/raytracer/model.h"

namespace kernelscope::raytracer {

enum class HerdRays : std::uint8_t { kPrimary, kRandom };

/// The mesh is centered, scaled to a longest side of 1, and copied to the whole points of [0, 5]³. With no model it is
/// a knot of 5,856 triangles. There are `side` squared rays.
std::unique_ptr<Workload> make_herd(Device device, const Model* model, HerdRays rays, int side, std::uint64_t seed);

}  // namespace kernelscope::raytracer
