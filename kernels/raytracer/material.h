// How surfaces scatter light. Directions are unit vectors that point away from the surface, whose normal is z.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/raytracer/geometry.h"
#include "kernels/raytracer/sampler.h"
#include "kernels/raytracer/texture.h"

namespace kernelscope::raytracer {

enum class Finish : std::uint8_t {
  kDiffuse,  // Lambertian
  kGlossy,   // diffuse under a clear coat, blended with metal
  kMetal,
  kGlass,
};

inline constexpr float kGlassIndex = 1.5F;
/// The alpha cutoff of a surface that stops each ray with the chance that its alpha gives.
inline constexpr float kBlended = -1;

struct alignas(16) Material {
  Vec3f color;
  Finish finish = Finish::kDiffuse;
  bool glows_behind = false;
  bool is_unlit = false;  // it shows its color as it is, whatever the light
  /// Its finish texture scales the coat by red, green and blue, and the gloss by alpha.
  bool has_gloss_map = false;
  Vec3f emission;       // radiance, from the outside or front
  float roughness = 0;  // GGX's alpha; a metal with none is a mirror
  Vec3f tile_color;
  float tile_size = 0;  // of a chequerboard of the two colors in x and z; 0 for none
  float metalness = 0;
  Vec3f coat{0.04F, 0.04F, 0.04F};  // its reflectance, head on
  float index = kGlassIndex;
  int color_texture = kNoTexture;
  int glow_texture = kNoTexture;
  int finish_texture = kNoTexture;  // as in glTF: green scales the root of the roughness, and blue the metalness
  int normal_texture = kNoTexture;
  float normal_scale = 1;
  int alpha_texture = kNoTexture;
  float alpha = 1;
  float alpha_cutoff = 0;  // a shape that has alpha is clear where that is below this, unless this is kBlended

  [[nodiscard]] KS_HOST_DEVICE Vec3f color_at(Vec3f point) const {
    if (tile_size == 0) return color;
    const float half_sum = (std::floor(point.x / tile_size) + std::floor(point.z / tile_size)) / 2;
    return half_sum == std::floor(half_sum) ? color : tile_color;
  }
};

/// How much of the light from one direction goes to the viewer.
struct Response {
  Vec3f bsdf_cosine;  // the BSDF times the cosine
  float density = 0;  // with which pick_direction() picks that direction
};

struct Scattering {
  Vec3f direction;
  Vec3f weight;       // the BSDF times the cosine, divided by the density; black ends the path
  float density = 0;  // 0 for a sharp reflection or refraction
};

/// A material at one point, seen from one direction.
class Bsdf {
 public:
  KS_HOST_DEVICE Bsdf(const Material& material, Vec3f viewer, bool is_outside)
      : color_(material.color),
        viewer_(viewer),
        alpha_(greater(material.roughness, kMinRoughness)),
        metalness_(material.finish == Finish::kMetal ? 1 : material.metalness),
        coat_(material.coat),
        ratio_(is_outside ? 1 / material.index : material.index),
        finish_(material.finish),
        is_sharp_(finish_ == Finish::kGlass || (metalness_ == 1 && material.roughness == 0)) {}

  /// Whether light goes only in exact directions, so that aiming at a lamp is useless.
  [[nodiscard]] KS_HOST_DEVICE bool is_sharp() const { return is_sharp_; }

  /// Only for a surface that is not sharp.
  [[nodiscard]] KS_HOST_DEVICE Response respond(Vec3f light) const {
    if (light.z <= 0) return {};
    const float lambert = light.z / kPi;
    if (finish_ == Finish::kDiffuse) return {color_ * lambert, lambert};

    const Vec3f facet = normalize(viewer_ + light);
    const float visible = facet_density(facet) * unmasked(viewer_) / (4 * viewer_.z);
    const Vec3f reflected = fresnel(dot(viewer_, facet)) * (visible * unmasked(light));
    if (finish_ == Finish::kMetal) return {reflected, visible};

    const float chance = reflection_chance();
    const float through_coat = (1 - metalness_) * (1 - coat_reflectance());
    return {reflected + (color_ * (lambert * through_coat)), (chance * visible) + ((1 - chance) * lambert)};
  }

  /// Only for a sharp surface.
  [[nodiscard]] KS_HOST_DEVICE Scattering scatter_sharply(const Draw& draw) const {
    return finish_ == Finish::kGlass ? cross_glass(draw.choice) : Scattering{mirrored(), fresnel(viewer_.z)};
  }

  /// Only for a surface that is not sharp. respond() gives the density with which a direction is picked.
  [[nodiscard]] KS_HOST_DEVICE Vec3f pick_direction(const Draw& draw) const {
    return draw.choice < reflection_chance() ? reflect_off_facet(draw)
                                             : on_circle(std::sqrt(draw.u), draw.v, std::sqrt(1 - draw.u));
  }

 private:
  /// Narrower lobes are beyond single precision.
  static constexpr float kMinRoughness = 0.002F;
  /// Higher than the fraction of light that the coat reflects, since reflections of bright things are noisy.
  static constexpr float kMinCoatChance = 0.25F;
  static constexpr float kMaxCoatChance = 0.875F;

  [[nodiscard]] KS_HOST_DEVICE Vec3f mirrored() const { return {-viewer_.x, -viewer_.y, viewer_.z}; }

  /// Schlick's approximation: the fraction of the way from the head-on reflectance to 1.
  KS_HOST_DEVICE static float grazing(float cosine) { return square(square(1 - cosine)) * (1 - cosine); }

  [[nodiscard]] KS_HOST_DEVICE Vec3f fresnel(float cosine) const {
    return mix(mix(coat_, color_, metalness_), {1, 1, 1}, grazing(cosine));
  }

  [[nodiscard]] KS_HOST_DEVICE float coat_reflectance() const {
    const float head_on = largest(coat_);
    return head_on + ((1 - head_on) * grazing(viewer_.z));
  }

  [[nodiscard]] KS_HOST_DEVICE float reflection_chance() const {
    if (finish_ == Finish::kDiffuse) return 0;
    return metalness_ + ((1 - metalness_) * lesser(kMinCoatChance + coat_reflectance(), kMaxCoatChance));
  }

  /// The GGX distribution of the normals of microscopic mirrors.
  [[nodiscard]] KS_HOST_DEVICE float facet_density(Vec3f facet) const {
    return square(alpha_ / (square(facet.x) + square(facet.y) + square(alpha_ * facet.z))) / kPi;
  }

  /// Smith's masking term: the fraction of the microfacets that no other microfacet hides.
  [[nodiscard]] KS_HOST_DEVICE float unmasked(Vec3f from) const {
    return 2 * from.z / (from.z + std::sqrt(square(alpha_) + ((1 - square(alpha_)) * square(from.z))));
  }

  /// Picks among the facets that the viewer sees, by Dupuy and Benyoub's spherical caps.
  [[nodiscard]] KS_HOST_DEVICE Vec3f reflect_off_facet(const Draw& draw) const {
    const Vec3f stretch{alpha_, alpha_, 1};
    const Vec3f stretched = normalize(viewer_ * stretch);
    const Vec3f facet = normalize((on_cap(1 + stretched.z, draw) + stretched) * stretch);
    return (facet * (2 * dot(viewer_, facet))) - viewer_;
  }

  /// Reflects or refracts, as often as Fresnel's equations say.
  [[nodiscard]] KS_HOST_DEVICE Scattering cross_glass(float choice) const {
    const float ratio = ratio_;
    const float near = viewer_.z;
    const float far = std::sqrt(greater(1 - (square(ratio) * (1 - square(near))), 0));  // 0 reflects everything
    const float across = ((ratio * near) - far) / ((ratio * near) + far);
    const float along = (near - (ratio * far)) / (near + (ratio * far));
    if (choice < (square(across) + square(along)) / 2) return {mirrored(), {1, 1, 1}};
    return {{-ratio * viewer_.x, -ratio * viewer_.y, -far}, color_};
  }

  Vec3f color_;
  Vec3f viewer_;
  float alpha_;
  float metalness_;
  Vec3f coat_;
  float ratio_;  // of the index on this side to that on the other
  Finish finish_;
  bool is_sharp_;
};

}  // namespace kernelscope::raytracer
