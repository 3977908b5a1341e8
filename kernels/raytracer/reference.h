// What the path tracer is checked against: serial, in double precision, and by other methods.
// It reads the fields of shapes and rays, but calls none of the tracer's functions.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/raytracer/geometry.h"

namespace kernelscope::raytracer::reference {

/// The range in which single precision may find the closest hit. It is wide only for a ray that grazes something.
struct Bracket {
  double earliest;
  double latest;  // kFar where a miss is right too
};

/// By brute force, with every shape made a hair larger and a hair smaller.
Bracket closest_hit(std::span<const Shape> shapes, const Ray& ray);

/// From 0 to 255, not rounded. NaN for radiance that is negative or not finite.
double display_level(double radiance, double stops);

/// How many samples a pixel has after that many slices.
std::int64_t samples_at(int x, int y, std::int64_t slices);

/// A level GGX surface with Schlick's Fresnel term and Smith's separable masking, over a Lambertian base.
struct RoughFloor {
  double roughness;
  double head_on_reflectance;
  double base_albedo;
};

/// What the floor sends to `viewer` from a cone of radiance 1 about the zenith, by quadrature.
double reflected(const RoughFloor& floor, Vec3d viewer, double cone_half_angle);

}  // namespace kernelscope::raytracer::reference
