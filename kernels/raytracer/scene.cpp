#include "kernels/raytracer/scene.h"

#include <cmath>
#include <cstddef>

namespace kernelscope::raytracer {

int Scene::add(const Material& material) {
  materials.push_back(material);
  return static_cast<int>(materials.size()) - 1;
}

void Scene::add_sphere(Vec3f centre, float radius, int material) {
  shapes.push_back({.a = centre, .kind = ShapeKind::kSphere, .b = {radius, 0, 0}, .material = material});
}

void Scene::add_box(Vec3f centre, Vec3f half_sides, float turn, int material) {
  const Vec3f x_axis{std::cos(turn), 0, -std::sin(turn)};
  shapes.push_back({.a = centre, .kind = ShapeKind::kBox, .b = half_sides, .material = material, .c = x_axis});
}

void Scene::add_triangle(const std::array<Vec3f, 3>& corners, int material) {
  shapes.push_back(
      {.a = corners[0], .kind = ShapeKind::kTriangle, .b = corners[1], .material = material, .c = corners[2]});
}

void Scene::add_smooth_triangle(const std::array<Vec3f, 3>& corners, const std::array<Vec3f, 3>& corner_normals,
                                int material) {
  add_triangle(corners, material);
  shapes.back().first_normal = static_cast<int>(normals.size());
  normals.insert(normals.end(), corner_normals.begin(), corner_normals.end());
}

void Scene::add_panel(Vec3f centre, Vec3f half_u, Vec3f half_v, int material) {
  const Vec3f low = centre - half_u - half_v;
  const Vec3f high = centre + half_u + half_v;
  add_triangle({low, centre + half_u - half_v, high}, material);
  add_triangle({high, centre - half_u + half_v, low}, material);
}

DeviceScene::DeviceScene(Device device, Scene scene)
    : normals_(device, scene.normals), materials_(device, scene.materials) {
  const Bvh bvh = build_bvh(scene.shapes);
  std::vector<Light> lights;
  float total_power = 0;
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    const Shape& shape = scene.shapes[index];
    const float power = light_power(shape, scene.materials.at(shape.material).emission);
    total_power += power;
    if (power > 0) lights.push_back({static_cast<int>(index), total_power});
  }

  shapes_ = Buffer<Shape>(device, scene.shapes);
  nodes_ = Buffer<BvhNode>(device, bvh.nodes);
  lights_ = Buffer<Light>(device, lights);
  view_ = {.bvh = {nodes_.data(), shapes_.data(), bvh.root},
           .lights = {lights_.data(), static_cast<int>(lights.size()), total_power},
           .normals = normals_.data(),
           .materials = materials_.data(),
           .sky = scene.sky,
           .firefly_limit = scene.firefly_limit};
}

}  // namespace kernelscope::raytracer
