#include "app/demos/raytracer/lighting.h"

#include <algorithm>

#include "kernels/raytracer/probe.h"
#include "kernels/raytracer/texturing.h"

namespace kernelscope::raytracer {
namespace {

constexpr int kRays = 1 << 14;
/// An overcast sky, with a broad lamp above the viewer's left shoulder.
constexpr Sky kStudioSky{.zenith = {0.30F, 0.34F, 0.42F},
                         .horizon = {0.16F, 0.18F, 0.23F},
                         .nadir = {0.06F, 0.06F, 0.07F},
                         .glow = {1.9F, 1.7F, 1.45F},
                         .glow_direction = {-0.48F, 0.8F, 0.36F}};

/// Rays, each of which carries some power.
class Beams {
 public:
  void add(const Ray& ray, double power) {
    probes_.push_back({ray});
    powers_.push_back(power);
  }

  [[nodiscard]] double power_that_lands(const Hierarchy& hierarchy) const {
    const std::vector<Finding> findings = cast_probes(hierarchy, Kernel::kTuned, probes_);
    double landed = 0;
    for (std::size_t i = 0; i < findings.size(); ++i) landed += findings[i].blocked * powers_[i];
    return landed;
  }

 private:
  std::vector<Probe> probes_;
  std::vector<double> powers_;
};

/// Model files do not say which side of a lamp emits light. Both sides do, unless the whole back of the lamp is close
/// to another surface, as with a ceiling lamp. Lighting that gap would only add a halo and noise.
void darken_covered_backs(BuiltScene& built) {
  // A surface counts as close within this fraction of the scene's longest side.
  constexpr float kClose = 0.03F;
  const float reach = kClose * largest(built.bounds.sides());
  for (Material& material : built.scene.materials) material.glows_behind = material.is_unlit;
  std::vector<Probe> probes;
  std::vector<Material*> lamps;
  for (const Shape& shape : built.scene.shapes) {
    Material& material = built.scene.materials[shape.material];
    if (material.glows_behind || largest(material.emission) == 0) continue;
    const Vec3f behind = -normalize(shape.area_normal());
    probes.push_back({{((shape.a + shape.b + shape.c) / 3.0F) + (behind * (reach / 1000)), behind}, reach});
    lamps.push_back(&material);
  }
  const std::vector<Finding> findings = cast_probes(*built.hierarchy, Kernel::kTuned, probes);
  for (std::size_t i = 0; i < lamps.size(); ++i) lamps[i]->glows_behind |= findings[i].blocked == 0;
}

double sum_of(Vec3f light) { return light.x + light.y + light.z; }

/// The power that the sky puts on the model, over π. It is measured by rays that cross the model's bounding sphere from
/// all sides.
double power_of_sky(const BuiltScene& built) {
  const float radius = length(built.bounds.sides()) / 2;
  Beams beams;
  for (int i = 0; i < kRays; ++i) {
    Sampler sampler(0, 0, i);
    const Vec3f outwards = on_cap(2, sampler.draw());
    const Draw draw = sampler.draw();
    const Vec3f start = Basis(outwards).to_world(on_circle(std::sqrt(draw.u), draw.v, 1.1F) * radius);
    beams.add({built.bounds.center() + start, -outwards}, sum_of(kStudioSky.radiance(outwards)));
  }
  return 4 * kPi * square(radius) * beams.power_that_lands(*built.hierarchy) / kRays;
}

struct Power {
  double emitted = 0;
  // This is the part of the emitted power that lands on the model itself.
  double landed = 0;
};

/// The power of the emitters, divided by π.
Power power_of_emitters(const BuiltScene& built) {
  const Scene& scene = built.scene;
  const SceneView view{.uvs = scene.uvs.empty() ? nullptr : scene.uvs.data(),
                       .textures = scene.textures.data(),
                       .texels = scene.texels.data()};
  std::vector<const Shape*> emitters;
  // This holds the running total of the emitters' powers, ignoring their textures.
  std::vector<double> sums;
  for (const Shape& shape : scene.shapes) {
    const Material& material = scene.materials[shape.material];
    const double power = sum_of(material.emission) * length(shape.area_normal()) * (material.glows_behind ? 1 : 0.5);
    if (power == 0) continue;
    emitters.push_back(&shape);
    sums.push_back(power + (sums.empty() ? 0 : sums.back()));
  }
  double emitted = 0;
  Beams beams;
  for (int i = 0; i < kRays && !sums.empty(); ++i) {
    const Shape& shape = *emitters[std::ranges::lower_bound(sums, sums.back() * (i + 0.5) / kRays) - sums.begin()];
    const Material& material = scene.materials[shape.material];
    Sampler sampler(0, 0, i);
    const Draw place = sampler.draw();
    const Draw way = sampler.draw();
    const Vec3f weights = mix(Vec3f{1, 0, 0}, Vec3f{0, 1 - place.v, place.v}, std::sqrt(place.u));
    const Vec3f texel = from_srgb(Attributes(view, shape, weights).texel(material.glow_texture).xyz());
    const double ray_power = sums.back() / kRays * sum_of(material.emission * texel) / sum_of(material.emission);
    const Vec3f normal = normalize(shape.area_normal()) * (material.glows_behind && way.choice < 0.5F ? -1.0F : 1.0F);
    const Vec3f point = (shape.a * weights.x) + (shape.b * weights.y) + (shape.c * weights.z);
    const Ray ray{point + (normal * (1e-4F * largest(built.bounds.sides()))),
                  Basis(normal).to_world(on_circle(std::sqrt(way.u), way.v, std::sqrt(1 - way.u)))};
    emitted += ray_power;
    beams.add(ray, ray_power);
  }
  return {emitted, beams.power_that_lands(*built.hierarchy)};
}

}  // namespace

bool light_model(BuiltScene& built) {
  // The model's own lamps are enough if they give it at least this fraction of the light that the sky would.
  constexpr double kEnoughOfSky = 0.05;
  darken_covered_backs(built);
  const Power emitters = power_of_emitters(built);
  const double sky = emitters.emitted > 0 ? power_of_sky(built) : 1;
  // A glowing screen sends its light away from the model, so it counts only if it outshines the whole sky.
  const bool needs_sky = emitters.landed < kEnoughOfSky * sky && emitters.emitted < sky;
  if (needs_sky) built.scene.sky = kStudioSky;
  return needs_sky;
}

}  // namespace kernelscope::raytracer
