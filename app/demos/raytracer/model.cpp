#include "app/demos/raytracer/model.h"

#include <mutex>

#include "app/core/camera.h"
#include "app/core/console.h"
#include "app/demos/raytracer/lighting.h"
#include "app/io/mesh/scene_file.h"
#include "app/os/file.h"
#include "kernels/raytracer/probe.h"

namespace kernelscope::raytracer {
namespace {

constexpr float kFov = 32;

/// Among the rays along z that hit something, the fraction that hit a back face. If the model is an interior, such a
/// face is a wall seen from outside.
double back_face_fraction(const BuiltScene& built, float side) {
  constexpr int kGrid = 16;
  const Bounds& bounds = built.bounds;
  const Vec3f sides = bounds.sides();
  std::vector<Probe> probes;
  for (int i = 0; i < kGrid * kGrid; ++i) {
    const auto [x, y] = position_of(i, kGrid);
    const Vec3f across = (Vec3<int>{x, y, 0}.as<float>() / (kGrid - 0.5F)) - Vec3f{0.48F, 0.48F, 0};
    probes.push_back({{bounds.center() + (across * sides) + Vec3f{0, 0, side * largest(sides)}, {0, 0, -side}}});
  }
  double hits = 0;
  double backs = 0;
  for (const Finding& finding : cast_probes(*built.hierarchy, Kernel::kTuned, probes)) {
    hits += finding.blocked;
    backs += finding.is_back ? 1 : 0;
  }
  return hits > 0 ? backs / hits : 0;
}

/// An interior that has a wall on one side is viewed straight through the opposite, open side. Any other model is
/// viewed from slightly above and to one side.
Staging framed(const BuiltScene& built) {
  constexpr float kMargin = 1.08F;
  constexpr float kMinViewAspect = 1.3F;
  const Bounds& bounds = built.bounds;
  const double front = back_face_fraction(built, 1);
  const double back = back_face_fraction(built, -1);
  const bool is_room = std::abs(front - back) > 0.5;
  const Vec3f outwards = is_room ? Vec3f{0, 0, front < back ? 1.0F : -1.0F} : normalize(Vec3f{0.62F, 0.34F, 1});
  const Camera probe{.eye = outwards, .fov = kFov};
  const CameraAxes axes = probe.axes();
  float distance = 0;
  for (const Shape& shape : built.scene.shapes) {
    for (const Vec3f corner : {shape.a, shape.b, shape.c}) {
      const Vec3f offset = corner - bounds.center();
      const float aside = greater(std::abs(dot(offset, axes.up)), std::abs(dot(offset, axes.right)) / kMinViewAspect);
      distance = greater(distance, dot(offset, outwards) + (kMargin * aside / probe.half_height()));
    }
  }
  return {bounds.center() + (outwards * distance), bounds.center(), kFov, 0, distance, {{}, {1, 1, 1}}};
}

std::shared_ptr<const Model> read_model(const std::filesystem::path& path) {
  SceneFile file = read_scene(path);
  for (const std::string& warning : file.warnings) say(about_file(path, warning));
  BuiltScene built(Device::current(), std::move(file.scene));
  const bool has_sky = light_model(built);
  const Staging staging = framed(built);
  return std::make_shared<const Model>(
      Model{std::move(built), staging, file.origin, has_sky, file.degenerate_triangles});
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
