// A scene as it is described on the host, and as kernels read it.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernels/raytracer/hierarchy.h"
#include "kernels/raytracer/lights.h"
#include "kernels/raytracer/material.h"
#include "kernels/raytracer/panorama.h"

namespace kernelscope::raytracer {

struct Scene {
  std::vector<Shape> shapes;
  std::vector<Vec3f> normals;
  // Each of these has an entry for each normal, or is empty.
  std::vector<UvSets> uvs;
  std::vector<Vec4f> colors;    // linear, with alpha
  std::vector<Vec4f> tangents;  // the way that a normal map's red points; w is -1 where the map is mirrored
  std::vector<Material> materials;
  std::vector<Texture> textures;
  std::vector<Rgba8> texels;
  Sky sky;
  /// Caps the light of shapes after two bounces or more, or a rare caustic leaves a white dot for thousands of samples.
  /// The cap is this times the root of the sample's number, so the picture still converges to the true one.
  float firefly_limit = kFar;

  /// Returns the index that shapes name it by.
  int add(const Material& material);
  void add_sphere(Vec3f center, float radius, int material);
  /// `turn` is about y, in radians.
  void add_box(Vec3f center, Vec3f half_sides, float turn, int material);
  void add_triangle(const std::array<Vec3f, 3>& corners, int material);
  void add_smooth_triangle(const std::array<Vec3f, 3>& corners, const std::array<Vec3f, 3>& corner_normals,
                           int material);
  /// Two triangles, whose front is towards cross(half_u, half_v).
  void add_panel(Vec3f center, Vec3f half_u, Vec3f half_v, int material);
};

/// A scene on the host, with its hierarchies on a device.
struct BuiltScene {
  BuiltScene(Device device, Scene described);

  Scene scene;
  Bounds bounds = bounds_of(scene.shapes);
  std::shared_ptr<const Hierarchy> hierarchy;
};

struct SceneView {
  BvhView bvh;
  WideBvhView wide_bvh;
  LightsView lights;
  const Vec3f* normals = nullptr;
  const UvSets* uvs = nullptr;
  const Vec4f* colors = nullptr;
  const Vec4f* tangents = nullptr;
  const Material* materials = nullptr;
  const Texture* textures = nullptr;
  const Rgba8* texels = nullptr;
  Sky sky;
  PanoramaView panorama;  // takes the sky's place
  float firefly_limit = kFar;
  bool is_textured = false;  // whether it has textures, vertex colors, alpha or unlit materials

  /// The tuned kernel is compiled twice, so that other scenes do not pay for these in registers and instruction cache.
  [[nodiscard]] bool uses_images() const { return is_textured || panorama.pixels != nullptr; }
};

/// A scene with its hierarchies and its list of lights, in a device's memory.
class DeviceScene {
 public:
  /// If `built` has its hierarchies on another device, they are built again.
  DeviceScene(Device device, const BuiltScene& built);
  DeviceScene(Device device, Scene scene) : DeviceScene(device, BuiltScene(device, std::move(scene))) {}

  /// The panorama, if any, must outlast its use here.
  void set_sky(const Sky& sky, const PanoramaView& panorama = {}) {
    view_.sky = sky;
    view_.panorama = panorama;
  }

  /// For shapes that have moved; those that give light must not have. The normals must outlast their use here.
  void set_shapes(std::shared_ptr<const Hierarchy> hierarchy, const Vec3f* normals);

  [[nodiscard]] Device device() const { return hierarchy_->device; }
  [[nodiscard]] const SceneView& view() const { return view_; }
  [[nodiscard]] const Hierarchy& hierarchy() const { return *hierarchy_; }

 private:
  std::shared_ptr<const Hierarchy> hierarchy_;
  Buffer<Shape> light_shapes_;
  Buffer<float> light_powers_;
  Buffer<Vec3f> normals_;
  Buffer<UvSets> uvs_;
  Buffer<Vec4f> colors_;
  Buffer<Vec4f> tangents_;
  Buffer<Material> materials_;
  Buffer<Texture> textures_;
  Buffer<Rgba8> texels_;
  SceneView view_;
};

}  // namespace kernelscope::raytracer
