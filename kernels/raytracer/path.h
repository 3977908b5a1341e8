// One path of light, followed backwards from the camera a bounce at a time. Both kernels are loops around this.
#pragma once

#include <array>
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

/// The numbers that a path uses at the camera, or at one bounce.
using Draws = std::array<Draw, 2>;

class Path {
 public:
  Path() = default;
  /// It has no ray until leave_from().
  KS_HOST_DEVICE Path(const Sampler& sampler, float firefly_limit) : sampler_(sampler), firefly_limit_(firefly_limit) {}

  KS_HOST_DEVICE Draws draw() {
    Draws draws{};
    KS_DO_NOT_UNROLL
    for (int i = 0; i < 2; ++i) draws = {draws[1], sampler_.draw()};
    return draws;
  }
  KS_HOST_DEVICE void leave_from(const Ray& camera_ray) { ray_ = camera_ray; }

  /// Takes in the closest hit of ray(), and picks the next ray and perhaps a `shadow` ray. Returns false if there is no
  /// next. `uses_images` may be false only if the scene does not; see SceneView.
  template <bool uses_images>
  KS_HOST_DEVICE bool bounce(const SceneView& scene, const PathRules& rules, Hit hit, Shadow& shadow) {
    if (hit.shape != kNoShape) return scatter_at<uses_images>(scene, rules, hit, draw(), shadow);
    gather_sky<uses_images>(scene, rules);
    return false;
  }

  /// bounce() for a ray that has hit a shape.
  template <bool uses_images>
  KS_HOST_DEVICE bool scatter_at(const SceneView& scene, const PathRules& rules, Hit hit, const Draws& draws,
                                 Shadow& shadow) {
    const Shape shape = scene.bvh.listed.shapes[hit.shape];
    Surface surface = surface_at(scene, shape, ray_, hit.distance);
    Material material = scene.materials[shape.material];
    material.color = material.color_at(surface.point);
    if (uses_images && scene.is_textured) {
      const Attributes attributes(scene, shape, surface.weights);
      apply_textures(attributes, material);
      apply_normal_map(attributes, material, ray_, surface);
    }
    if ((surface.is_outside || material.glows_behind) && largest(material.emission) > 0) {
      const float aimed = (1 - chance_of_panorama<uses_images>(scene)) *
                          scene.lights.density(shape, scene.materials[shape.material], ray_, hit.distance);
      radiance_ += counted(material.emission * rules.by_chance(density_, aimed), firefly_limit_);
    }
    if (bounces_ == rules.bounces || (largest(material.color) == 0 && material.finish == Finish::kDiffuse))
      return false;
    ++bounces_;

    const Basis basis(surface.shading_normal);
    const Bsdf bsdf(material, basis.to_local(-ray_.direction), surface.is_outside);
    const Scattering scattering = bsdf.is_sharp()
                                      ? bsdf.scatter_sharply(draws[1])
                                      : scatter_widely<uses_images>(scene, rules, surface, basis, bsdf, draws, shadow);
    return follow(scattering, surface, basis, draws[1]);
  }

  /// bounce() for a ray that has hit nothing.
  template <bool uses_images>
  KS_HOST_DEVICE void gather_sky(const SceneView& scene, const PathRules& rules) {
    if (!uses_images || scene.panorama.pixels == nullptr) {
      radiance_ += counted(scene.sky.radiance(ray_.direction), kFar);
      return;
    }
    const Uv place = PanoramaView::place_of(ray_.direction);
    const float aimed = chance_of_panorama<uses_images>(scene) * scene.panorama.density(ray_.direction, place);
    radiance_ += counted(scene.panorama.radiance(place) * rules.by_chance(density_, aimed), firefly_limit_);
  }

  KS_HOST_DEVICE void add_light(Vec3f light) { radiance_ += light; }
  [[nodiscard]] KS_HOST_DEVICE const Ray& ray() const { return ray_; }
  [[nodiscard]] KS_HOST_DEVICE Vec3f radiance() const { return radiance_; }

 private:
  static constexpr int kBouncesBeforeRoulette = 2;
  /// Russian roulette: a path whose throughput is below this survives with a probability proportional to its
  /// throughput. Survivors are made brighter to make up for the paths that end.
  static constexpr float kRouletteThroughput = 0.25F;

  template <bool uses_images>
  KS_HOST_DEVICE static float chance_of_panorama(const SceneView& scene) {
    if (!uses_images || scene.panorama.pixels == nullptr) return 0;
    return scene.lights.count > 0 ? 0.5F : 1;
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f counted(Vec3f light, float limit) const {
    const Vec3f seen = throughput_ * light;
    // Degenerate geometry, such as a lamp's center on a surface, can give NaN, which would ruin its pixel for good.
    if (!std::isfinite(seen.x + seen.y + seen.z)) return {};
    const float peak = largest(seen);
    return bounces_ > 1 && peak > limit ? seen * (limit / peak) : seen;
  }

  /// The light that a shadow ray is aimed at.
  struct Aim {
    Vec3f emission;
    float density = 0;  // with which its direction was picked; 0 if it cannot light the surface
  };

  template <bool uses_images>
  KS_HOST_DEVICE static Aim aim(const SceneView& scene, const Surface& surface, const Draw& draw, Shadow& shadow) {
    constexpr float kShortOfTheLight = 0.999F;
    shadow.ray = surface.ray_towards(surface.normal);
    const float chance = chance_of_panorama<uses_images>(scene);
    Vec3f emission;
    float density = 0;
    if (uses_images && draw.choice < chance) {
      shadow.ray.direction = scene.panorama.aim(draw);
      const Uv place = PanoramaView::place_of(shadow.ray.direction);
      emission = scene.panorama.radiance(place);
      density = chance * scene.panorama.density(shadow.ray.direction, place);
    } else if (scene.lights.count > 0) {
      const Shape light = scene.lights.pick(chance > 0 ? (2 * draw.choice) - 1 : draw.choice);
      shadow.ray.direction = aim_at(light, shadow.ray.origin, draw);
      const float distance = distance_to(light, Sight(shadow.ray));
      if (distance == kFar) return {};
      const Material& material = scene.materials[light.material];
      emission = material.emission;
      density = (1 - chance) * scene.lights.density(light, material, shadow.ray, distance);
      shadow.reach = distance * kShortOfTheLight;
    }
    return {emission, dot(shadow.ray.direction, surface.normal) > 0 ? density : 0};
  }

  /// A loop needs only one copy of the code. That matters, since the tuned kernel barely fits the instruction cache.
  KS_HOST_DEVICE static std::array<Response, 2> respond_to_both(const Bsdf& bsdf, Vec3f first, Vec3f second) {
    std::array<Response, 2> responses;
    KS_DO_NOT_UNROLL
    for (int i = 0; i < 2; ++i) responses = {responses[1], bsdf.respond(i == 0 ? first : second)};
    return responses;
  }

  /// For a surface that is not sharp: aims the `shadow` ray at a light, and picks a direction for the path.
  template <bool uses_images>
  KS_HOST_DEVICE Scattering scatter_widely(const SceneView& scene, const PathRules& rules, const Surface& surface,
                                           const Basis& basis, const Bsdf& bsdf, const Draws& draws,
                                           Shadow& shadow) const {
    const Aim aimed =
        rules.sampling != Sampling::kMaterials ? aim<uses_images>(scene, surface, draws[0], shadow) : Aim();
    const Vec3f picked = bsdf.pick_direction(draws[1]);
    const auto [to_light, onwards] =
        respond_to_both(bsdf, aimed.density > 0 ? basis.to_local(shadow.ray.direction) : Vec3f{}, picked);
    if (aimed.density > 0) {
      const float weight = (1 - rules.by_chance(to_light.density, aimed.density)) / aimed.density;
      shadow.light = counted(aimed.emission * to_light.bsdf_cosine * weight, firefly_limit_);
    }
    if (!(onwards.density > 0)) return {};
    return {picked, onwards.bsdf_cosine / onwards.density, onwards.density};
  }

  /// Makes the scattered ray the path's next, unless the path ends here.
  KS_HOST_DEVICE bool follow(const Scattering& scattering, const Surface& surface, const Basis& basis,
                             const Draw& draw) {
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
