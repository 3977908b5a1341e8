// One path of light, followed backwards from the camera a bounce at a time. Both kernels are loops around this.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

/// Where a ray met a shape. Both normals are on the ray's side.
struct Surface {
  Vec3f point;
  Vec3f normal;
  Vec3f shading_normal;
  float clearance;  // more than the rounding error of `point`
  bool is_outside;

  /// Starts just off the surface, so that it does not meet it again at once.
  [[nodiscard]] KS_HOST_DEVICE Ray ray_towards(Vec3f direction) const {
    return {point + (normal * std::copysign(clearance, dot(direction, normal))), direction};
  }
};

KS_HOST_DEVICE inline Surface surface_at(const SceneView& scene, const Shape& shape, const Ray& ray, float distance) {
  constexpr float kRelativeClearance = 1e-5F;
  const Vec3f point = ray.origin + (ray.direction * distance);
  const Vec3f outward = outward_normal(shape, point);
  const bool is_outside = dot(outward, ray.direction) < 0;
  const Vec3f normal = is_outside ? outward : -outward;
  const float scale = largest(magnitudes(point)) + largest(magnitudes(shape.a)) + distance;
  Surface surface{point, normal, normal, kRelativeClearance * scale, is_outside};
  if (shape.first_normal != kFlatShaded) {
    const Crossing at = cross_plane(shape, ray);
    const Vec3f* corners = scene.normals + shape.first_normal;
    const Vec3f blend = normalize((corners[0] * (1 - at.u - at.v)) + (corners[1] * at.u) + (corners[2] * at.v));
    const Vec3f smooth = is_outside ? blend : -blend;
    if (dot(smooth, ray.direction) < 0) surface.shading_normal = smooth;  // near an outline it can face away
  }
  return surface;
}

/// Light is found both by aiming at it and by chance. Veach's power heuristic gives each way its share.
KS_HOST_DEVICE inline float credit(float density, float other_density) {
  return 1 / (1 + square(other_density / density));
}

class Path {
 public:
  Path() = default;
  KS_HOST_DEVICE Path(const Ray& ray, const Sampler& sampler, float firefly_limit)
      : ray_(ray), sampler_(sampler), firefly_limit_(firefly_limit) {}

  /// Follows the ray to the next surface and picks the one after. Returns false when the path has ended.
  KS_HOST_DEVICE bool advance(const SceneView& scene, int max_bounces) {
    const Hit hit = scene.bvh.closest_hit(ray_);
    if (hit.shape == kNoShape) {
      gather(scene.sky.radiance(ray_.direction), kFar);
      return false;
    }
    const Shape shape = scene.bvh.shapes[hit.shape];
    const Material material = scene.materials[shape.material];
    const Surface surface = surface_at(scene, shape, ray_, hit.distance);
    if (surface.is_outside && largest(material.emission) > 0) {
      const float aimed = scene.lights.density(shape, material.emission, ray_, hit.distance);
      gather(material.emission * (density_ > 0 ? credit(density_, aimed) : 1), firefly_limit_);
    }
    if (bounces_ == max_bounces || (largest(material.color) == 0 && material.finish == Finish::kDiffuse)) return false;
    ++bounces_;

    const Basis basis(surface.shading_normal);
    const Bsdf bsdf(material, surface.point, basis.to_local(-ray_.direction), surface.is_outside);
    const Draw light_draw = sampler_.draw();
    if (!bsdf.is_sharp() && scene.lights.count > 0) gather_from_a_light(scene, surface, basis, bsdf, light_draw);
    return scatter(surface, basis, bsdf);
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f radiance() const { return radiance_; }

 private:
  static constexpr int kBouncesBeforeRoulette = 2;
  /// A path that carries less than this survives in proportion, and is made brighter to make up for the others.
  static constexpr float kRouletteThroughput = 0.25F;

  KS_HOST_DEVICE void gather(Vec3f light, float limit) {
    const Vec3f seen = throughput_ * light;
    // Degenerate geometry, such as a lamp's centre on a surface, can give NaN, which would ruin its pixel for good.
    if (!std::isfinite(seen.x + seen.y + seen.z)) return;
    const float peak = largest(seen);
    radiance_ += bounces_ > 1 && peak > limit ? seen * (limit / peak) : seen;
  }

  KS_HOST_DEVICE void gather_from_a_light(const SceneView& scene, const Surface& surface, const Basis& basis,
                                          const Bsdf& bsdf, const Draw& draw) {
    constexpr float kShortOfTheLight = 0.999F;
    const Shape light = scene.bvh.shapes[scene.lights.pick(draw.choice)];
    const Vec3f origin = surface.ray_towards(surface.normal).origin;
    const Ray ray{origin, aim_at(light, origin, draw)};
    if (dot(ray.direction, surface.normal) <= 0) return;
    const float distance = distance_to(light, ray);
    if (distance == kFar) return;

    const Vec3f emission = scene.materials[light.material].emission;
    const float density = scene.lights.density(light, emission, ray, distance);
    const Response response = bsdf.respond(basis.to_local(ray.direction));
    if (density > 0 && response.density > 0 && !scene.bvh.is_blocked(ray, distance * kShortOfTheLight)) {
      gather(emission * response.share * (credit(density, response.density) / density), firefly_limit_);
    }
  }

  KS_HOST_DEVICE bool scatter(const Surface& surface, const Basis& basis, const Bsdf& bsdf) {
    const Draw draw = sampler_.draw();
    const Scattering scattering = bsdf.scatter(draw);
    throughput_ = throughput_ * scattering.weight;
    const float strength = largest(throughput_);
    const float survival = bounces_ < kBouncesBeforeRoulette ? 1 : lesser(strength / kRouletteThroughput, 1);
    const bool goes_on = strength > 0 && draw.survival < survival;
    if (!goes_on) return false;

    throughput_ = throughput_ / survival;
    density_ = scattering.density;
    ray_ = surface.ray_towards(normalize(basis.to_world(scattering.direction)));
    // A shading normal can send a reflection into the shape.
    return scattering.direction.z * dot(ray_.direction, surface.normal) > 0;
  }

  Ray ray_;
  Sampler sampler_;
  Vec3f throughput_{1, 1, 1};  // the share of the light along `ray_` that reaches the camera
  Vec3f radiance_;
  float density_ = 0;  // with which `ray_` was picked; 0 if no aiming could have found it
  float firefly_limit_ = 0;
  int bounces_ = 0;
};

}  // namespace kernelscope::raytracer
