// One path of light, followed backwards from the camera a bounce at a time. Both kernels are loops around this.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/raytracer/texturing.h"

namespace kernelscope::raytracer {

/// How a path finds light. Each way alone converges to the same picture, with more noise.
enum class Sampling : std::uint8_t { kBoth, kLights, kMaterials };

struct PathRules {
  int bounces = 0;  // the most surfaces that light may scatter from
  Sampling sampling = Sampling::kBoth;

  /// The multiple-importance-sampling weight of a direction sampled from a material. When both lights and materials are
  /// sampled, it is Veach's power heuristic.
  [[nodiscard]] KS_HOST_DEVICE float by_chance(float chance_density, float aimed_density) const {
    if (chance_density == 0 || aimed_density == 0 || sampling == Sampling::kMaterials) return 1;
    return sampling == Sampling::kLights ? 0 : 1 / (1 + square(aimed_density / chance_density));
  }
};

/// A shadow ray, and the light that the camera receives if no shape blocks the ray within its reach.
struct Shadow {
  Ray ray;
  float reach = kFar;
  Vec3f light;

  [[nodiscard]] KS_HOST_DEVICE bool matters() const { return largest(light) > 0; }
};

class Path {
 public:
  Path() = default;
  KS_HOST_DEVICE Path(const Ray& ray, const Sampler& sampler, float firefly_limit)
      : ray_(ray), sampler_(sampler), firefly_limit_(firefly_limit) {}

  /// Takes in the closest hit of ray(), and picks the next ray and perhaps a `shadow` ray. Returns false if there is no
  /// next. `is_textured` may be false only if the scene is not.
  template <bool is_textured>
  KS_HOST_DEVICE bool bounce(const SceneView& scene, const PathRules& rules, Hit hit, Shadow& shadow) {
    if (hit.shape == kNoShape) {
      gather_sky(scene, rules);
      return false;
    }
    const Shape shape = scene.bvh.shapes[hit.shape];
    Surface surface = surface_at(scene, shape, ray_, hit.distance);
    Material material = scene.materials[shape.material];
    material.color = material.color_at(surface.point);
    if (is_textured && scene.is_textured) {
      const Attributes attributes(scene, shape, surface.weights);
      apply_textures(attributes, material);
      apply_normal_map(attributes, material, ray_, surface);
    }
    if ((surface.is_outside || material.glows_behind) && largest(material.emission) > 0) {
      const float aimed = (1 - chance_of_panorama(scene)) *
                          scene.lights.density(shape, scene.materials[shape.material], ray_, hit.distance);
      radiance_ += counted(material.emission * rules.by_chance(density_, aimed), firefly_limit_);
    }
    if (bounces_ == rules.bounces || (largest(material.color) == 0 && material.finish == Finish::kDiffuse))
      return false;
    ++bounces_;

    const Basis basis(surface.shading_normal);
    const Bsdf bsdf(material, basis.to_local(-ray_.direction), surface.is_outside);
    const Draw light_draw = sampler_.draw();
    if (!bsdf.is_sharp() && rules.sampling != Sampling::kMaterials)
      shadow = aim(scene, rules, surface, basis, bsdf, light_draw);
    return scatter(surface, basis, bsdf);
  }

  KS_HOST_DEVICE void add_light(Vec3f light) { radiance_ += light; }
  [[nodiscard]] KS_HOST_DEVICE const Ray& ray() const { return ray_; }
  [[nodiscard]] KS_HOST_DEVICE Vec3f radiance() const { return radiance_; }

 private:
  static constexpr int kBouncesBeforeRoulette = 2;
  /// Russian roulette: a path whose throughput is below this survives with a probability proportional to its
  /// throughput. Survivors are made brighter to make up for the paths that end.
  static constexpr float kRouletteThroughput = 0.25F;

  KS_HOST_DEVICE static float chance_of_panorama(const SceneView& scene) {
    if (scene.panorama.pixels == nullptr) return 0;
    return scene.lights.count > 0 ? 0.5F : 1;
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f counted(Vec3f light, float limit) const {
    const Vec3f seen = throughput_ * light;
    // Degenerate geometry, such as a lamp's center on a surface, can give NaN, which would ruin its pixel for good.
    if (!std::isfinite(seen.x + seen.y + seen.z)) return {};
    const float peak = largest(seen);
    return bounces_ > 1 && peak > limit ? seen * (limit / peak) : seen;
  }

  KS_HOST_DEVICE void gather_sky(const SceneView& scene, const PathRules& rules) {
    if (scene.panorama.pixels == nullptr) {
      radiance_ += counted(scene.sky.radiance(ray_.direction), kFar);
      return;
    }
    const Uv place = PanoramaView::place_of(ray_.direction);
    const float aimed = chance_of_panorama(scene) * scene.panorama.density(ray_.direction, place);
    radiance_ += counted(scene.panorama.radiance(place) * rules.by_chance(density_, aimed), firefly_limit_);
  }

  [[nodiscard]] KS_HOST_DEVICE Shadow aim(const SceneView& scene, const PathRules& rules, const Surface& surface,
                                          const Basis& basis, const Bsdf& bsdf, const Draw& draw) const {
    constexpr float kShortOfTheLight = 0.999F;
    Shadow shadow{surface.ray_towards(surface.normal)};
    const float chance = chance_of_panorama(scene);
    Vec3f emission;
    float density = 0;
    if (draw.choice < chance) {
      shadow.ray.direction = scene.panorama.aim(draw);
      const Uv place = PanoramaView::place_of(shadow.ray.direction);
      emission = scene.panorama.radiance(place);
      density = chance * scene.panorama.density(shadow.ray.direction, place);
    } else if (scene.lights.count > 0) {
      const Shape light = scene.bvh.shapes[scene.lights.pick(chance > 0 ? (2 * draw.choice) - 1 : draw.choice)];
      shadow.ray.direction = aim_at(light, shadow.ray.origin, draw);
      const float distance = distance_to(light, Sight(shadow.ray));
      if (distance == kFar) return shadow;
      const Material& material = scene.materials[light.material];
      emission = material.emission;
      density = (1 - chance) * scene.lights.density(light, material, shadow.ray, distance);
      shadow.reach = distance * kShortOfTheLight;
    }
    if (density == 0 || dot(shadow.ray.direction, surface.normal) <= 0) return shadow;
    const Response response = bsdf.respond(basis.to_local(shadow.ray.direction));
    shadow.light = counted(
        emission * response.bsdf_cosine * ((1 - rules.by_chance(response.density, density)) / density), firefly_limit_);
    return shadow;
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
    Vec3f direction = normalize(basis.to_world(scattering.direction));
    // A shading normal can send it to the wrong side of the shape. Mirrored back, its light is not lost.
    if (const float height = dot(direction, surface.normal); scattering.direction.z * height <= 0) {
      direction -= surface.normal * (2 * height);
      density_ = 0;
    }
    ray_ = surface.ray_towards(direction);
    return true;
  }

  Ray ray_;
  Sampler sampler_;
  Vec3f throughput_{1, 1, 1};  // the fraction of the light along `ray_` that reaches the camera
  Vec3f radiance_;
  float density_ = 0;  // with which `ray_` was picked; 0 if no aiming could have found it
  float firefly_limit_ = 0;
  int bounces_ = 0;
};

}  // namespace kernelscope::raytracer
