// What a model's textures and vertex colors make of its material, its normal and its alpha at one point.
#pragma once

#include <cstring>

#include "kernels/raytracer/surface.h"

namespace kernelscope::raytracer {

/// The attributes of a triangle's corners, blended by `weights`.
class Attributes {
 public:
  KS_HOST_DEVICE Attributes(const SceneView& scene, const Shape& shape, Vec3f weights)
      : scene_(&scene), first_(shape.first_normal), weights_(weights) {
    if (scene.uvs == nullptr || first_ == kFlatShaded) return;
    const UvSets* corners = scene.uvs + first_;
    for (int set = 0; set < kUvSets; ++set) {
      uvs_[set] = {dot(weights, Vec3f{corners[0][set].u, corners[1][set].u, corners[2][set].u}),
                   dot(weights, Vec3f{corners[0][set].v, corners[1][set].v, corners[2][set].v})};
    }
  }

  /// White for kNoTexture.
  [[nodiscard]] KS_HOST_DEVICE Vec4f texel(int texture) const {
    return texture == kNoTexture ? Vec4f{1, 1, 1, 1} : scene_->textures[texture].at(scene_->texels, uvs_);
  }
  [[nodiscard]] KS_HOST_DEVICE Vec4f color() const { return blend(scene_->colors, {1, 1, 1, 1}); }
  [[nodiscard]] KS_HOST_DEVICE Vec4f tangent() const { return blend(scene_->tangents, {}); }

 private:
  [[nodiscard]] KS_HOST_DEVICE Vec4f blend(const Vec4f* all, Vec4f otherwise) const {
    if (all == nullptr || first_ == kFlatShaded) return otherwise;
    return (all[first_] * weights_.x) + (all[first_ + 1] * weights_.y) + (all[first_ + 2] * weights_.z);
  }

  const SceneView* scene_;
  int first_;
  Vec3f weights_;
  UvSets uvs_{};
};

KS_HOST_DEVICE inline void apply_textures(const Attributes& at, Material& material) {
  material.color = material.color * at.color().xyz();
  if (material.color_texture != kNoTexture)
    material.color = material.color * from_srgb(at.texel(material.color_texture).xyz());
  if (material.glow_texture != kNoTexture)
    material.emission = material.emission * from_srgb(at.texel(material.glow_texture).xyz());
  if (material.is_unlit) {
    material.emission = material.color;
    material.color = {};
  }
  if (material.finish_texture == kNoTexture) return;
  const Vec4f finish = at.texel(material.finish_texture);
  if (material.has_gloss_map) {
    const float gloss = (1 - std::sqrt(material.roughness)) * finish.w;
    material.roughness = square(1 - gloss);
    material.coat = material.coat * from_srgb(finish.xyz());
  } else {
    material.roughness *= square(finish.y);
    material.metalness *= finish.z;
  }
}

/// A normal map's red, green and blue are the parts of the normal along the tangent, across it, and out of the surface.
KS_HOST_DEVICE inline void apply_normal_map(const Attributes& at, const Material& material, const Ray& ray,
                                            Surface& surface) {
  if (material.normal_texture == kNoTexture) return;
  const float side = surface.is_outside ? 1 : -1;
  const Vec3f out = surface.shading_normal * side;
  const Vec4f tangent = at.tangent();
  const Vec3f along = normalize(tangent.xyz() - (out * dot(tangent.xyz(), out)));
  const Vec3f across = cross(out, along) * std::copysign(1.0F, tangent.w);
  const Vec3f parts = (at.texel(material.normal_texture).xyz() * 2.0F) - Vec3f{1, 1, 1};
  const Vec3f mapped =
      normalize((((along * parts.x) + (across * parts.y)) * material.normal_scale) + (out * parts.z)) * side;
  // This also keeps out NaN, which a triangle with no tangent gives.
  if (dot(mapped, ray.direction) < 0 && dot(mapped, surface.normal) > 0) surface.shading_normal = mapped;
}

/// Tells a traversal whether a ray that hits a shape stops there, or passes through a clear part of it.
struct AlphaTest {
  const SceneView* scene;

  KS_HOST_DEVICE bool operator()(const Shape& shape, const Sight& sight) const {
    if (!shape.has_alpha) return true;
    const Material& material = scene->materials[shape.material];
    const Vec3f scaled = sight.corner_weights(shape);
    const Vec3f weights = scaled / (scaled.x + scaled.y + scaled.z);
    const Attributes at(*scene, shape, weights);
    const float alpha = material.alpha * at.color().w * at.texel(material.alpha_texture).w;
    if (material.alpha_cutoff != kBlended) return alpha >= material.alpha_cutoff;
    // The low bits of these floats differ from ray to ray and from shape to shape, so they serve as a random seed.
    std::array<std::uint32_t, 4> seed{};
    const Vec4f varying = with_w(scaled, sight.distance_to(shape));
    std::memcpy(seed.data(), &varying, sizeof varying);
    return Sampler(seed[0] + seed[3], seed[1], seed[2]).draw().u < alpha;
  }
};

}  // namespace kernelscope::raytracer
