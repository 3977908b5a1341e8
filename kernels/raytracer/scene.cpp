#include "kernels/raytracer/scene.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace kernelscope::raytracer {

int Scene::add(const Material& material) {
  materials.push_back(material);
  return static_cast<int>(materials.size()) - 1;
}

void Scene::add_sphere(Vec3f center, float radius, int material) {
  shapes.push_back({.a = center, .kind = ShapeKind::kSphere, .b = {radius, 0, 0}, .material = material});
}

void Scene::add_box(Vec3f center, Vec3f half_sides, float turn, int material) {
  const Vec3f x_axis{std::cos(turn), 0, -std::sin(turn)};
  shapes.push_back({.a = center, .kind = ShapeKind::kBox, .b = half_sides, .material = material, .c = x_axis});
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

void Scene::add_panel(Vec3f center, Vec3f half_u, Vec3f half_v, int material) {
  const Vec3f low = center - half_u - half_v;
  const Vec3f high = center + half_u + half_v;
  add_triangle({low, center + half_u - half_v, high}, material);
  add_triangle({high, center - half_u + half_v, low}, material);
}

BuiltScene::BuiltScene(Scene described)
    : scene(std::move(described)), bvh(build_bvh(scene.shapes)), wide_nodes(widen_bvh(bvh, scene.shapes)) {}

DeviceScene::DeviceScene(Device device, const BuiltScene& built)
    : shapes_(device, built.scene.shapes),
      nodes_(device, built.bvh.nodes),
      wide_nodes_(device, built.wide_nodes),
      normals_(device, built.scene.normals),
      uvs_(device, built.scene.uvs),
      colors_(device, built.scene.colors),
      tangents_(device, built.scene.tangents),
      materials_(device, built.scene.materials),
      textures_(device, built.scene.textures),
      texels_(device, built.scene.texels) {
  const Scene& scene = built.scene;
  std::vector<Light> lights;
  double total_power = 0;
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    const Shape& shape = scene.shapes[index];
    const float power = light_power(shape, scene.materials.at(shape.material));
    total_power += power;
    if (power > 0) lights.push_back({static_cast<int>(index), static_cast<float>(total_power)});
  }
  lights_ = Buffer<Light>(device, lights);
  view_ = {.bvh = {nodes_.data(), shapes_.data(), built.bvh.root, scene.shapes.empty() ? 0 : built.bvh.bounds.reach()},
           .wide_bvh = {wide_nodes_.data(), shapes_.data()},
           .lights = {lights_.data(), static_cast<int>(lights.size()), static_cast<float>(total_power)},
           .normals = normals_.data(),
           .uvs = uvs_.data(),
           .colors = colors_.data(),
           .tangents = tangents_.data(),
           .materials = materials_.data(),
           .textures = textures_.data(),
           .texels = texels_.data(),
           .sky = scene.sky,
           .firefly_limit = scene.firefly_limit,
           .is_textured = !scene.uvs.empty() || !scene.colors.empty() ||
                          std::ranges::any_of(scene.shapes, &Shape::has_alpha) ||
                          std::ranges::any_of(scene.materials, &Material::is_unlit)};
}

}  // namespace kernelscope::raytracer
