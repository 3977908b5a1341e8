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

BuiltScene::BuiltScene(Device device, Scene described)
    : scene(std::move(described)), hierarchy(std::make_shared<Hierarchy>(build_hierarchy(device, scene.shapes))) {}

void DeviceScene::set_shapes(std::shared_ptr<const Hierarchy> hierarchy, const Vec3f* normals) {
  view_.normals = normals;
  hierarchy_ = std::move(hierarchy);
  view_.bvh = hierarchy_->binary();
  view_.wide_bvh = hierarchy_->wide();
}

DeviceScene::DeviceScene(Device device, const BuiltScene& built)
    : normals_(device, built.scene.normals),
      uvs_(device, built.scene.uvs),
      colors_(device, built.scene.colors),
      tangents_(device, built.scene.tangents),
      materials_(device, built.scene.materials),
      textures_(device, built.scene.textures),
      texels_(device, built.scene.texels) {
  const Scene& scene = built.scene;
  std::vector<Shape> lights;
  std::vector<float> powers_so_far;
  double total_power = 0;
  for (const Shape& shape : scene.shapes) {
    const float power = light_power(shape, scene.materials.at(shape.material));
    total_power += power;
    if (power <= 0) continue;
    lights.push_back(shape);
    powers_so_far.push_back(static_cast<float>(total_power));
  }
  light_shapes_ = Buffer<Shape>(device, lights);
  light_powers_ = Buffer<float>(device, powers_so_far);
  view_ = {.lights = {light_shapes_.data(), light_powers_.data(), static_cast<int>(lights.size()),
                      static_cast<float>(total_power)},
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
  set_shapes(built.hierarchy->device == device ? built.hierarchy
                                               : std::make_shared<Hierarchy>(build_hierarchy(device, scene.shapes)),
             normals_.data());
}

}  // namespace kernelscope::raytracer
