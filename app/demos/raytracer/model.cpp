#include "app/demos/raytracer/model.h"

#include <mutex>

#include "app/core/camera.h"
#include "app/core/console.h"
#include "app/io/file.h"
#include "app/io/scene_file.h"

namespace kernelscope::raytracer {
namespace {

constexpr float kFov = 32;
/// Overcast, with a broad lamp over the viewer's left shoulder.
constexpr Sky kStudioSky{.zenith = {0.30F, 0.34F, 0.42F},
                         .horizon = {0.16F, 0.18F, 0.23F},
                         .nadir = {0.06F, 0.06F, 0.07F},
                         .glow = {1.9F, 1.7F, 1.45F},
                         .glow_direction = {-0.48F, 0.8F, 0.36F}};

BvhView view_of(const BuiltScene& built) {
  return {built.bvh.nodes.data(), built.scene.shapes.data(), built.bvh.root, built.bvh.bounds.reach()};
}

/// Files do not say which side of a lamp shines. Both do, unless all of it has its back close to something, as a
/// ceiling's lamp has: the gap would only add a halo and noise.
void darken_covered_backs(BuiltScene& built) {
  constexpr float kClose = 0.03F;  // of the scene
  const float reach = kClose * largest(built.bvh.bounds.sides());
  for (Material& material : built.scene.materials) material.glows_behind = false;
  for (const Shape& shape : built.scene.shapes) {
    Material& material = built.scene.materials[shape.material];
    if (material.glows_behind || largest(material.emission) == 0) continue;
    const Vec3f behind = -normalize(shape.area_normal());
    const Ray ray{((shape.a + shape.b + shape.c) / 3.0F) + (behind * (reach / 1000)), behind};
    material.glows_behind = view_of(built).traverse(ray, reach, true).shape == kNoShape;
  }
}

/// Of the rays along z that meet something, the share that meet a back: a wall, if this is a room.
double share_of_backs(const BuiltScene& built, float side) {
  constexpr int kGrid = 16;
  const BvhView bvh = view_of(built);
  const Vec3f sides = built.bvh.bounds.sides();
  double hits = 0;
  double backs = 0;
  for (int i = 0; i < kGrid * kGrid; ++i) {
    const auto [x, y] = position_of(i, kGrid);
    const Vec3f across = (Vec3<int>{x, y, 0}.as<float>() / (kGrid - 0.5F)) - Vec3f{0.48F, 0.48F, 0};
    const Ray ray{built.bvh.bounds.centre() + (across * sides) + Vec3f{0, 0, side * largest(sides)}, {0, 0, -side}};
    const Hit hit = bvh.traverse(ray, kFar, false);
    if (hit.shape == kNoShape) continue;
    ++hits;
    backs += dot(built.scene.shapes[hit.shape].area_normal(), ray.direction) > 0;
  }
  return hits > 0 ? backs / hits : 0;
}

/// A room, which is walled on one side, is seen straight through the other; a thing from a little above and aside.
Staging framed(const BuiltScene& built) {
  constexpr float kMargin = 1.08F;
  constexpr float kNarrowestView = 1.3F;
  const Bounds& bounds = built.bvh.bounds;
  const double front = share_of_backs(built, 1);
  const double back = share_of_backs(built, -1);
  const bool is_room = std::abs(front - back) > 0.5;
  const Vec3f outwards = is_room ? Vec3f{0, 0, front < back ? 1.0F : -1.0F} : normalize(Vec3f{0.62F, 0.34F, 1});
  const Camera probe{.eye = outwards, .fov = kFov};
  const CameraAxes axes = probe.axes();
  float distance = 0;
  for (const Shape& shape : built.scene.shapes) {
    for (const Vec3f corner : {shape.a, shape.b, shape.c}) {
      const Vec3f offset = corner - bounds.centre();
      const float aside = greater(std::abs(dot(offset, axes.up)), std::abs(dot(offset, axes.right)) / kNarrowestView);
      distance = greater(distance, dot(offset, outwards) + (kMargin * aside / probe.half_height()));
    }
  }
  return {bounds.centre() + (outwards * distance), bounds.centre(), kFov, 0, distance, {{}, {1, 1, 1}}};
}

std::shared_ptr<const Model> read_model(const std::filesystem::path& path) {
  SceneFile file = read_scene(path);
  for (const std::string& warning : file.warnings) say(about_file(path, warning));
  const auto glows = [&](const Shape& shape) { return largest(file.scene.materials[shape.material].emission) > 0; };
  if (std::ranges::none_of(file.scene.shapes, glows)) file.scene.sky = kStudioSky;
  BuiltScene built(std::move(file.scene));
  darken_covered_backs(built);
  const Staging staging = framed(built);
  return std::make_shared<const Model>(Model{std::move(built), staging, file.degenerate_triangles});
}

}  // namespace

std::shared_ptr<const Model> load_model(const std::filesystem::path& path, Reuse reuse) {
  static std::mutex mutex;
  static std::pair<std::filesystem::path, std::filesystem::file_time_type> last_file;
  static std::weak_ptr<const Model> last_model;
  std::error_code ignored;
  const std::pair file{path, std::filesystem::last_write_time(path, ignored)};
  if (const std::scoped_lock lock(mutex); reuse == Reuse::kIfHeld && file == last_file) {
    if (std::shared_ptr<const Model> held = last_model.lock()) return held;
  }
  std::shared_ptr<const Model> model = read_model(path);
  const std::scoped_lock lock(mutex);
  last_file = file;
  last_model = model;
  return model;
}

}  // namespace kernelscope::raytracer
