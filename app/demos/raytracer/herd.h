// The benchmarks of building a hierarchy and of traversing it, on 216 copies of a mesh.
#pragma once

#include "app/core/workload.h"
#include "app/demos/raytracer/model.h"

namespace kernelscope::raytracer {

enum class HerdRays : std::uint8_t { kPrimary, kRandom };

/// The mesh is centered, scaled to a longest side of 1, and copied to the whole points of [0, 5]³. With no model it is
/// a knot of 5,856 triangles. There are `side` squared rays.
std::unique_ptr<Workload> make_herd(Device device, const Model* model, HerdRays rays, int side, std::uint64_t seed);
/// From the herd's triangles, on the device, to the hierarchies that are traced. On the CPU there are only 8 copies.
std::unique_ptr<Workload> make_herd_build(Device device, const Model* model, std::uint64_t seed);

}  // namespace kernelscope::raytracer
