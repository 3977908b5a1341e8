#include "kernels/raytracer/known_scenes.h"

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/raytracer/knot.h"
#include "kernels/raytracer/reference.h"

namespace kernelscope::raytracer {
namespace {

constexpr Vec3f kX{1, 0, 0};
constexpr Vec3f kY{0, 1, 0};
constexpr Vec3f kZ{0, 0, 1};
constexpr Vec3f kWhite{1, 1, 1};
constexpr Vec3f kAlbedo{0.7F, 0.5F, 0.3F};
constexpr Vec3f kLight{0.9F, 1.2F, 2};
constexpr int kEnoughBounces = 64;
constexpr float kLampHeight = 2;
/// Half the height of a view that is in effect one ray, and of one that takes in much.
constexpr float kPinpoint = 1e-3F;
constexpr float kWide = 0.4F;
constexpr double kViewAngle = 0.8;  // from the zenith, in radians

/// Looks at the origin from one unit away, `angle` from the zenith.
Shot shot_from(double angle, float half_height, int bounces = kEnoughBounces) {
  const Vec3f eye = Vec3d{0, std::cos(angle), std::sin(angle)}.as<float>();
  return {.lens = {.eye = eye, .right = kX, .up = cross(eye, kX), .forward = -eye, .half_height = half_height},
          .bounces = bounces};
}

Vec3d tinted(double fraction) { return (kAlbedo * kLight).as<double>() * fraction; }

Scene ball_in_sky(const Material& material) {
  constexpr float kRadius = 0.6F;  // fills a wide view
  Scene scene{.sky = Sky::uniform(kLight)};
  scene.add_sphere({}, kRadius, scene.add(material));
  return scene;
}

/// Its top is at y = 0.
Scene floor_of(const Material& material) {
  constexpr float kReach = 50;
  Scene scene;
  scene.add_box(-kY, {kReach, 1, kReach}, 1, scene.add(material));
  return scene;
}

Scene under_ball_lamp(Scene scene, float radius) {
  scene.add_sphere(kY * kLampHeight, radius, scene.add({.emission = kLight}));
  return scene;
}

/// Each bounce adds a term of the series Ke (1 + Kd + Kd^2 + ...).
KnownScene glowing_room(int bounces) {
  constexpr float kHalfSide = 2;
  Scene scene;
  const int wall = scene.add({.color = kAlbedo, .emission = kLight});
  const std::array axes{kX * kHalfSide, kY * kHalfSide, kZ * kHalfSide};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const Vec3f u = axes.at((axis + 1) % axes.size());
    const Vec3f v = axes.at((axis + 2) % axes.size());
    scene.add_panel(-axes.at(axis), u, v, wall);
    scene.add_panel(axes.at(axis), v, u, wall);
  }
  const auto series = [&](double ke, double kd) { return ke * (1 - std::pow(kd, bounces + 1)) / (1 - kd); };
  return {"glowing room, " + std::to_string(bounces) + " bounces",
          scene,
          shot_from(kViewAngle, kWide, bounces),
          {series(kLight.x, kAlbedo.x), series(kLight.y, kAlbedo.y), series(kLight.z, kAlbedo.z)}};
}

KnownScene glass_knot() {
  constexpr float kHeight = 0.5F;
  constexpr int kSegments = 48;
  constexpr int kSides = 6;
  Scene scene{.sky = Sky::uniform(kLight)};
  add_knot(scene, kHeight, kSegments, kSides, scene.add({.color = kWhite, .finish = Finish::kGlass}));
  return {"glass mesh vanishes", scene, shot_from(kViewAngle, kWide), kLight.as<double>()};
}

/// With all its inner reflections, a slab lets through (1 - R) / (1 + R), where R is that of one face.
KnownScene glass_slab() {
  constexpr double kSteepAngle = 1.2;
  const double refracted = std::asin(std::sin(kSteepAngle) / kGlassIndex);
  const double across = std::sin(kSteepAngle - refracted) / std::sin(kSteepAngle + refracted);
  const double along = std::tan(kSteepAngle - refracted) / std::tan(kSteepAngle + refracted);
  const double reflectance = ((across * across) + (along * along)) / 2;
  Scene scene = floor_of({.color = kWhite, .finish = Finish::kGlass});
  constexpr float kReach = 100;
  scene.add_panel(kY * -3, kZ * kReach, kX * kReach, scene.add({.emission = kLight}));
  return {"lamp through a glass slab", scene, shot_from(kSteepAngle, kPinpoint),
          kLight.as<double>() * ((1 - reflectance) / (1 + reflectance))};
}

KnownScene floor_under_ball() {
  constexpr float kRadius = 0.8F;
  return {"floor under a ball lamp", under_ball_lamp(floor_of({.color = kAlbedo}), kRadius),
          shot_from(kViewAngle, kPinpoint), tinted(std::pow(kRadius / kLampHeight, 2))};
}

/// A screen hangs below the lamp, and its black half hides half the light. Its other half is cut out by alpha. It has
/// too many triangles for the list of shapes, so shadow rays have to go through the tree. A second screen, above the
/// lamp, must cast no shadow.
KnownScene floor_under_screen() {
  constexpr int kTiles = 8;  // along each side
  constexpr float kHalfTile = 0.5F / kTiles;
  KnownScene known = floor_under_ball();
  known.name += ", half hidden";
  known.radiance = known.radiance / 2.0;
  Scene& scene = known.scene;
  const int black = scene.add({.color = {}});
  const int clear = scene.add({.color = {}, .alpha = 0, .alpha_cutoff = 0.5F});
  for (int tile = 0; tile < kTiles * kTiles; ++tile) {
    const auto [x, z] = position_of(tile, kTiles);
    const Vec3f offset = Vec3<int>{(2 * x) + 1 - kTiles, 0, (2 * z) + 1 - kTiles}.as<float>() * kHalfTile;
    scene.add_panel(kY + offset, kX * kHalfTile, kZ * kHalfTile, offset.x < 0 ? black : clear);
    scene.add_panel((kY * 3.0F) + offset, kX * kHalfTile, kZ * kHalfTile, black);
  }
  for (Shape& shape : scene.shapes) shape.has_alpha = std::cmp_equal(shape.material, clear);
  return known;
}

/// By the form factor of a square from a point below its center. A hidden lamp makes the choice of light matter.
KnownScene floor_under_panel() {
  constexpr float kHalfSide = 1;
  Scene scene = floor_of({.color = kAlbedo});
  const int lamp = scene.add({.emission = kLight});
  scene.add_panel(kY * kLampHeight, kX * kHalfSide, kZ * kHalfSide, lamp);
  scene.add_sphere(kY * (2 * kLampHeight), kHalfSide / 3, lamp);
  const double sine = kHalfSide / std::hypot(double{kHalfSide}, double{kLampHeight});
  return {"floor under a square lamp", scene, shot_from(kViewAngle, kPinpoint),
          tinted(4 / std::numbers::pi * sine * std::atan(sine))};
}

/// The last scene, but of triangles and at another scale: acne would darken it.
KnownScene floor_under_lamps(float scale) {
  KnownScene known = floor_under_panel();
  known.name += scale < 1 ? ", tiny" : ", huge";
  known.scene.shapes.erase(known.scene.shapes.begin());
  known.scene.add_panel({0.3F, 0, 0.1F}, (kZ + kX) * 2, (kX - kZ) * 2, 0);
  for (Shape& shape : known.scene.shapes) {
    for (Vec3f* part : {&shape.a, &shape.b, &shape.c}) *part = *part * scale;
  }
  known.shot.lens.eye = known.shot.lens.eye * scale;
  return known;
}

/// A glowing room, askew, in a sky so bright that one leak would show.
KnownScene dark_room() {
  constexpr float kDazzling = 1e9F;
  KnownScene known = glowing_room(kEnoughBounces);
  known.name = "closed room in a dazzling sky";
  known.scene.sky = Sky::uniform(kWhite * kDazzling);
  const Basis askew(normalize(Vec3f{1, 2, 3}));
  for (Shape& shape : known.scene.shapes) {
    for (Vec3f* corner : {&shape.a, &shape.b, &shape.c}) *corner = askew.to_world(*corner);
  }
  return known;
}

KnownScene rough_floor(const std::string& name, Finish finish) {
  constexpr float kRadius = 1.2F;
  constexpr float kRoughness = 0.3F;
  constexpr double kCoatReflectance = 0.04;
  const Shot shot = shot_from(kViewAngle, kPinpoint);
  const auto channel = [&](double color) {
    const reference::RoughFloor floor = finish == Finish::kMetal
                                            ? reference::RoughFloor{kRoughness, color, 0}
                                            : reference::RoughFloor{kRoughness, kCoatReflectance, color};
    return reference::reflected(floor, shot.lens.eye.as<double>(), std::asin(kRadius / kLampHeight));
  };
  return {name, under_ball_lamp(floor_of({.color = kAlbedo, .finish = finish, .roughness = kRoughness}), kRadius), shot,
          kLight.as<double>() * Vec3d{channel(kAlbedo.x), channel(kAlbedo.y), channel(kAlbedo.z)}};
}

Vec3f random_vector(Random& random, double low, double high) {
  return Vec3d{random.uniform(low, high), random.uniform(low, high), random.uniform(low, high)}.as<float>();
}

constexpr double kRandomReach = 3;

}  // namespace

std::vector<KnownScene> known_scenes() {
  const Shot wide = shot_from(kViewAngle, kWide);
  return {
      {"diffuse ball in a uniform sky", ball_in_sky({.color = kAlbedo}), wide, tinted(1)},
      {"mirror vanishes", ball_in_sky({.color = kWhite, .finish = Finish::kMetal}), wide, kLight.as<double>()},
      {"glass ball vanishes", ball_in_sky({.color = kWhite, .finish = Finish::kGlass}), wide, kLight.as<double>()},
      glass_knot(),
      floor_under_lamps(1e-3F),
      floor_under_lamps(1e4F),
      dark_room(),
      glass_slab(),
      glowing_room(2),
      glowing_room(kEnoughBounces),
      floor_under_ball(),
      floor_under_screen(),
      floor_under_panel(),
      rough_floor("rough metal under a lamp", Finish::kMetal),
      rough_floor("glossy floor under a lamp", Finish::kGlossy),
  };
}

Scene random_scene(Random& random, int shapes) {
  constexpr double kSmallest = 0.2;  // of the sides of one box, relative to the largest
  constexpr double kSizeOctaves = 4;
  Scene scene;
  const int material = scene.add({.color = kAlbedo});
  for (int index = 0; index < shapes; ++index) {
    const Vec3f place = random_vector(random, -kRandomReach, kRandomReach);
    const double size = std::exp2(-random.uniform(0, kSizeOctaves));
    const Vec3f sides = random_vector(random, kSmallest * size, size);
    switch (static_cast<ShapeKind>(index % 3)) {
      case ShapeKind::kSphere: scene.add_sphere(place, sides.x, material); break;
      case ShapeKind::kBox:
        scene.add_box(place, sides, index % 2 == 0 ? 0 : static_cast<float>(random.normal()), material);
        break;
      case ShapeKind::kTriangle:
        scene.add_triangle({place, place + sides, place + random_vector(random, -1, 1)}, material);
        break;
    }
  }
  return scene;
}

std::vector<Probe> random_probes(Random& random, int count) {
  constexpr int kOneAlongAnAxisIn = 8;
  const std::array axes{kX, kY, kZ, -kX, -kY, -kZ};
  std::vector<Probe> probes;
  for (int index = 0; index < count; ++index) {
    const Vec3f direction =
        index % kOneAlongAnAxisIn == 0 ? axes.at(random.below(axes.size())) : normalize(random_vector(random, -1, 1));
    probes.push_back({{random_vector(random, -kRandomReach, kRandomReach), direction},
                      static_cast<float>(random.uniform(0, kRandomReach))});
  }
  return probes;
}

}  // namespace kernelscope::raytracer
