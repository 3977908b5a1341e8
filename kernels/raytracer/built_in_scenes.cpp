#include "kernels/raytracer/built_in_scenes.h"

#include <array>
#include <cmath>

#include "kernels/raytracer/flag.h"
#include "kernels/raytracer/knot.h"
#include "kernels/runtime/random.h"

namespace kernelscope::raytracer {
namespace {

constexpr Vec3f kCoral{0.72F, 0.06F, 0.04F};
constexpr Vec3f kTeal{0.01F, 0.30F, 0.34F};
constexpr Vec3f kIndigo{0.03F, 0.07F, 0.42F};
constexpr Vec3f kAmber{0.85F, 0.36F, 0.02F};
constexpr Vec3f kIvory{0.78F, 0.74F, 0.66F};
constexpr Vec3f kGold{1.0F, 0.60F, 0.20F};
constexpr Vec3f kCopper{0.93F, 0.48F, 0.34F};
constexpr Vec3f kSilver{0.88F, 0.89F, 0.91F};
constexpr float kPolished = 0.012F;
constexpr float kSatin = 0.07F;
constexpr float kFireflyLimit = 0.4F;

Material diffuse(Vec3f color) { return {.color = color}; }
Material glossy(Vec3f color) { return {.color = color, .finish = Finish::kGlossy, .roughness = kPolished}; }
Material metal(Vec3f color, float roughness) {
  return {.color = color, .finish = Finish::kMetal, .roughness = roughness};
}
Material glass(Vec3f tint = {1, 1, 1}) { return {.color = tint, .finish = Finish::kGlass}; }
Material emitter(Vec3f radiance) { return {.emission = radiance}; }

/// Reaches to the horizon, with its top at y = 0.
void add_floor(Scene& scene, const Material& material) {
  constexpr float kReach = 500;
  scene.add_box({0, -1, 0}, {kReach, 1, kReach}, 0, scene.add(material));
}

void rest_ball(Scene& scene, float x, float z, float radius, const Material& material) {
  scene.add_sphere({x, radius, z}, radius, scene.add(material));
}

/// A gold trefoil among glass and lacquer, at dusk.
Scene knot_scene(const Lamp& lamp) {
  constexpr float kLampRadius = 2.6F;
  constexpr float kLampRadiance = 13;
  constexpr float kKnotHeight = 2.9F;
  constexpr int kKnotSegments = 240;
  constexpr int kKnotSides = 20;
  Scene scene;
  scene.sky = {.zenith = {0.045F, 0.08F, 0.19F},
               .horizon = {0.13F, 0.11F, 0.19F},
               .nadir = {0.05F, 0.05F, 0.06F},
               .glow = {0.95F, 0.26F, 0.0F},
               .glow_direction = normalize(Vec3f{-0.85F, -0.3F, -1})};
  scene.add_sphere(lamp.position, kLampRadius, scene.add(emitter(lamp.color * kLampRadiance)));
  add_floor(scene, {.color = {0.20F, 0.20F, 0.21F},
                    .finish = Finish::kGlossy,
                    .roughness = kPolished,
                    .tile_color = {0.02F, 0.025F, 0.035F},
                    .tile_size = 0.8F});

  add_knot(scene, kKnotHeight, kKnotSegments, kKnotSides, scene.add(metal(kGold, kSatin)));
  rest_ball(scene, -2.05F, 1.3F, 0.7F, glass());
  rest_ball(scene, 2.45F, 0.1F, 0.7F, glossy(kCoral));
  rest_ball(scene, 1.65F, 1.8F, 0.34F, metal(kSilver, 0));
  rest_ball(scene, -0.55F, 2.1F, 0.22F, glossy(kTeal));
  rest_ball(scene, 2.95F, 1.5F, 0.2F, glossy(kAmber));
  rest_ball(scene, -3.5F, -3.8F, 0.6F, glossy(kIndigo));
  rest_ball(scene, -7.6F, -7, 0.9F, glossy(kIvory));
  scene.add_box({1.7F, 0.65F, -4.6F}, {0.65F, 0.65F, 0.65F}, -0.5F, scene.add(glossy(kTeal)));
  scene.add_sphere({1.7F, 1.8F, -4.6F}, 0.5F, scene.add(metal(kCopper, kSatin)));
  return scene;
}

/// The Cornell box, two units wide, with a glass ball on the short block.
Scene cornell_scene(const Lamp& lamp) {
  constexpr float kLampHalfSide = 0.32F;
  constexpr float kLampRadiance = 12;
  constexpr Vec3f kX{1, 0, 0};
  constexpr Vec3f kY{0, 1, 0};
  constexpr Vec3f kZ{0, 0, 1};
  Scene scene;
  const int white = scene.add(diffuse({0.73F, 0.73F, 0.73F}));
  scene.add_panel({}, kZ, kX, white);
  scene.add_panel(kY * 2, kX, kZ, white);
  scene.add_panel(kY - kZ, kX, kY, white);
  scene.add_panel(kY - kX, kY, kZ, scene.add(diffuse({0.63F, 0.065F, 0.05F})));
  scene.add_panel(kY + kX, kZ, kY, scene.add(diffuse({0.14F, 0.45F, 0.09F})));
  scene.add_panel(lamp.position, kX * kLampHalfSide, kZ * kLampHalfSide,
                  scene.add(emitter(lamp.color * kLampRadiance)));
  scene.add_box({-0.33F, 0.6F, -0.3F}, {0.3F, 0.6F, 0.3F}, 0.3F, white);
  scene.add_box({0.35F, 0.3F, 0.35F}, {0.3F, 0.3F, 0.3F}, -0.3F, white);
  scene.add_sphere({0.35F, 0.82F, 0.35F}, 0.22F, scene.add(glass()));
  rest_ball(scene, -0.5F, 0.55F, 0.2F, metal(kSilver, kSatin));
  return scene;
}

/// Marbles in a sunflower's spiral round a glass ball, at night. Some of them glow.
Scene marbles_scene(const Lamp& lamp) {
  constexpr float kLampRadius = 1;
  constexpr float kLampRadiance = 8;
  constexpr float kMarbleRadiance = 3;
  constexpr int kFirstMarble = 9;  // leaves the middle free
  constexpr int kMarbles = 400;
  constexpr int kOneGlowsIn = 19;
  constexpr float kGoldenAngle = 2.3999632F;
  constexpr float kSpacing = 0.42F;
  const std::array plain{glossy(kCoral), glossy(kTeal),        glossy(kIndigo),   glossy(kAmber),
                         glossy(kIvory), metal(kGold, kSatin), metal(kSilver, 0), glass()};
  const std::array glows{Vec3f{1, 0.35F, 0.08F}, Vec3f{0.1F, 0.55F, 1}, Vec3f{1, 0.12F, 0.35F}};

  Scene scene;
  scene.sky = {.zenith = {0.02F, 0.035F, 0.08F}, .horizon = {0.05F, 0.06F, 0.11F}};
  scene.add_sphere(lamp.position, kLampRadius, scene.add(emitter(lamp.color * kLampRadiance)));
  add_floor(scene, diffuse({0.35F, 0.35F, 0.37F}));
  rest_ball(scene, 0, 0, 0.9F, glass());
  Random random(1);
  for (int marble = kFirstMarble; marble < kMarbles; ++marble) {
    const float angle = kGoldenAngle * static_cast<float>(marble);
    const float distance = kSpacing * std::sqrt(static_cast<float>(marble));
    const auto radius = static_cast<float>(random.uniform(0.13, 0.27));
    const Material material = random.below(kOneGlowsIn) == 0
                                  ? emitter(glows.at(marble % glows.size()) * kMarbleRadiance)
                                  : plain.at(random.below(plain.size()));
    rest_ball(scene, distance * std::cos(angle), distance * std::sin(angle), radius, material);
  }
  return scene;
}

/// A pole for a silk flag, on a bright day.
Scene flag_scene(const Lamp& lamp) {
  constexpr float kLampRadius = 3;
  constexpr float kLampRadiance = 22;
  constexpr float kPoleRadius = 0.04F;
  Scene scene;
  for (const Vec3f color : std::array<Vec3f, kFlagStripes>{kIndigo, kTeal, kIvory, kAmber, kCoral})
    scene.add({.color = color, .finish = Finish::kGlossy, .roughness = 2 * kSatin});
  scene.sky = {.zenith = {0.14F, 0.27F, 0.6F}, .horizon = {0.55F, 0.62F, 0.72F}, .nadir = {0.2F, 0.2F, 0.2F}};
  scene.add_sphere(lamp.position, kLampRadius, scene.add(emitter(lamp.color * kLampRadiance)));
  add_floor(scene, diffuse({0.36F, 0.35F, 0.33F}));
  scene.add_box({-kPoleRadius, kFlagTop / 2, 0}, {kPoleRadius, (kFlagTop / 2) + 0.05F, kPoleRadius}, 0,
                scene.add(diffuse(kIvory)));
  scene.add_sphere({-kPoleRadius, kFlagTop + 0.14F, 0}, 0.1F, scene.add(metal(kGold, kSatin)));
  rest_ball(scene, 1.1F, 1.3F, 0.42F, metal(kSilver, 0));
  return scene;
}

struct BuiltIn {
  Scene (*build)(const Lamp&);
  Staging staging;
};

/// In the order of SceneName.
constexpr std::array kBuiltIns{
    BuiltIn{knot_scene,
            {.eye = {1.8F, 2.1F, 9},
             .target = {0.05F, 1.05F, 0},
             .fov = 27,
             .aperture = 0.12F,
             .focus = 8.7F,
             .lamp = {{-5, 7.5F, 4}, {1, 0.9F, 0.76F}}}},
    BuiltIn{cornell_scene,
            {.eye = {0, 1, 4},
             .target = {0, 1, 0},
             .fov = 36,
             .aperture = 0,
             .focus = 4,
             .lamp = {{0, 1.99F, 0}, {1, 0.85F, 0.64F}}}},
    BuiltIn{marbles_scene,
            {.eye = {0, 3.8F, 7.6F},
             .target = {0, 0.35F, 0},
             .fov = 30,
             .aperture = 0.16F,
             .focus = 7.8F,
             .lamp = {{-2.5F, 4.4F, 1}, {1, 0.9F, 0.76F}}}},
    BuiltIn{flag_scene,
            {.eye = {3.6F, 1.7F, 8},
             .target = {1.9F, 1.6F, 0},
             .fov = 28,
             .aperture = 0,
             .focus = 8,
             .lamp = {{-8, 10, 7}, {1, 0.9F, 0.76F}}}},
};

}  // namespace

Staging staging_of(SceneName name) { return kBuiltIns.at(static_cast<std::size_t>(name)).staging; }

Scene build_scene(SceneName name, const Lamp& lamp) {
  Scene scene = kBuiltIns.at(static_cast<std::size_t>(name)).build(lamp);
  scene.firefly_limit = kFireflyLimit;
  return scene;
}

}  // namespace kernelscope::raytracer
