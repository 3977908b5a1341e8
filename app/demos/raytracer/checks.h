// Compares the path tracer with its reference.
#pragma once

#include <span>

#include "app/core/checks.h"
#include "kernels/raytracer/film.h"
#include "kernels/raytracer/known_scenes.h"

namespace kernelscope::raytracer {

void check_known_scene(Device device, Kernel kernel, const KnownScene& known, Checks& checks);
void check_known_scenes(Device device, Kernel kernel, Checks& checks);

/// Compares the hits that a bounding volume hierarchy (BVH) finds on its device with those found by
/// testing every one of `shapes`.
void check_hits(const Hierarchy& traced, Kernel kernel, std::span<const Shape> shapes, std::span<const Probe> probes,
                Checks& checks);
/// Like check_hits(), for a grid of the camera's rays.
void check_camera_hits(const Hierarchy& traced, Kernel kernel, std::span<const Shape> shapes, const Lens& lens,
                       Size size, Checks& checks);
void check_random_hits(Device device, Kernel kernel, Checks& checks);
/// Like check_random_hits(), for many shapes with one center.
void check_crowds(Device device, Kernel kernel, Checks& checks);
/// Checks that no ray slips through the edges or corners of a closed mesh, whether the mesh is tiny or huge.
void check_watertight(Device device, Kernel kernel, Checks& checks);
/// Checks that every sampling method gives the same brightness, in a scene lit by a panorama and a lamp.
void check_samplings(Device device, Kernel kernel, Checks& checks);

/// Each pixel has as many samples as it should, and `picture` is the tone map of their radiance.
void check_picture(const Film& film, float stops, std::span<const Rgba8> picture, Checks& checks);

}  // namespace kernelscope::raytracer
