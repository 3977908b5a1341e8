// A scene as it is described on the host, and as kernels read it.
#pragma once

#include <array>
#include <vector>

#include "kernels/raytracer/bvh.h"
#include "kernels/raytracer/geometry.h"
#include "kernels/raytracer/lights.h"
#include "kernels/raytracer/material.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope::raytracer {

struct Scene {
  std::vector<Shape> shapes;
  std::vector<Vec3f> normals;
  std::vector<Material> materials;
  Sky sky;
  /// Caps the light of shapes after two bounces or more, or a rare caustic leaves a white dot for thousands of samples.
  /// The cap is this times the root of the sample's number, so the picture still converges to the true one.
  float firefly_limit = kFar;

  /// Returns the index that shapes name it by.
  int add(const Material& material);
  void add_sphere(Vec3f centre, float radius, int material);
  /// `turn` is about y, in radians.
  void add_box(Vec3f centre, Vec3f half_sides, float turn, int material);
  void add_triangle(const std::array<Vec3f, 3>& corners, int material);
  void add_smooth_triangle(const std::array<Vec3f, 3>& corners, const std::array<Vec3f, 3>& corner_normals,
                           int material);
  /// Two triangles, whose front is towards cross(half_u, half_v).
  void add_panel(Vec3f centre, Vec3f half_u, Vec3f half_v, int material);
};

struct SceneView {
  BvhView bvh;
  LightsView lights;
  const Vec3f* normals = nullptr;
  const Material* materials = nullptr;
  Sky sky;
  float firefly_limit = kFar;
};

/// A scene with its BVH and its list of lights, in a device's memory.
class DeviceScene {
 public:
  DeviceScene(Device device, Scene scene);

  [[nodiscard]] Device device() const { return shapes_.device(); }
  [[nodiscard]] const SceneView& view() const { return view_; }
  [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }

 private:
  Buffer<Shape> shapes_;
  Buffer<BvhNode> nodes_;
  Buffer<Light> lights_;
  Buffer<Vec3f> normals_;
  Buffer<Material> materials_;
  SceneView view_;
};

}  // namespace kernelscope::raytracer
