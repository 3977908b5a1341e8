#include "app/io/mesh/scene_builder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using raytracer::kNoTexture;

void check_vertex_range(Vec3d vertex) {
  constexpr double kMaxCoordinate = 1e9;  // the square of a triangle's area must fit a float
  const auto [x, y, z] = vertex;
  if (std::abs(x) <= kMaxCoordinate && std::abs(y) <= kMaxCoordinate && std::abs(z) <= kMaxCoordinate) return;
  throw InputError(
      fmt::format("the vertex ({}, {}, {}) is not finite, or is beyond the limit of {:g}", x, y, z, kMaxCoordinate));
}

/// `fallback` if the vector has no direction.
Vec3f direction_of(Vec3d vector, Vec3f fallback = {}) {
  return std::isnormal(dot(vector, vector)) ? normalize(vector).as<float>() : fallback;
}

/// The direction in which a texture's u grows on the triangle. A normal map's green points up in its picture, which is
/// the way that v falls.
Vec4f tangent_of(const std::array<Corner, 3>& corners, const raytracer::Texture& texture, Vec3f normal) {
  const raytracer::Uv start = texture.place_of(corners[0].uvs);
  const raytracer::Uv second = texture.place_of(corners[1].uvs);
  const raytracer::Uv third = texture.place_of(corners[2].uvs);
  const Vec3d first_edge = corners[1].position - corners[0].position;
  const Vec3d second_edge = corners[2].position - corners[0].position;
  const double area = ((second.u - start.u) * (third.v - start.v)) - ((third.u - start.u) * (second.v - start.v));
  const Vec3f along_u =
      direction_of(((first_edge * (third.v - start.v)) - (second_edge * (second.v - start.v))) / area);
  const Vec3f along_v =
      direction_of(((second_edge * (second.u - start.u)) - (first_edge * (third.u - start.u))) / area);
  return with_w(along_u, dot(cross(normal, along_u), along_v) < 0 ? 1.0F : -1.0F);
}

/// The middle of the model, if a float that far from 0 has lost much of the precision that it would have near 0.
Vec3d origin_of(const std::vector<std::array<Vec3d, 3>>& triangles) {
  constexpr double kFarInSizes = 16;
  Vec3d low = triangles.front()[0];
  Vec3d high = low;
  for (const auto& corners : triangles) {
    for (const auto [x, y, z] : corners) {
      low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
      high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
  }
  const Vec3d middle = (low + high) / 2;
  return length(middle) > kFarInSizes * length(high - low) ? middle : Vec3d();
}

}  // namespace

float clamped(double value, float maximum) {
  return value > 0 ? static_cast<float>(std::min<double>(value, maximum)) : 0;
}

void check_triangle_count(double count) {
  if (count > raytracer::kMaxShapes)
    throw PastLimit(fmt::format("has more than the limit of {} triangles", raytracer::kMaxShapes));
}

int SceneBuilder::add_material(const raytracer::Material& material, Sides sides) {
  sides_.push_back(sides);
  return file_.scene.add(material);
}

int SceneBuilder::add_texture(const raytracer::Texture& texture) {
  file_.scene.textures.push_back(texture);
  return static_cast<int>(file_.scene.textures.size()) - 1;
}

std::optional<raytracer::Texture> SceneBuilder::texture_of(const std::string& name,
                                                           const std::function<Picture()>& load,
                                                           const std::string& variant) {
  const auto [known, is_new] = pictures_.try_emplace({name, variant});
  if (!is_new) return known->second;
  try {
    const Picture picture = load();
    std::vector<Rgba8>& texels = file_.scene.texels;
    known->second = {.first = texels.size(), .size = picture.size};
    texels.insert(texels.end(), picture.pixels.begin(), picture.pixels.end());
  } catch (const InputError& error) {
    const std::string warning = fmt::format("its texture {:?} is left out: {}", name, error.what());
    if (std::ranges::count(file_.warnings, warning) == 0) warn(warning);
  }
  return known->second;
}

void SceneBuilder::add_triangle(const std::array<Corner, 3>& corners, int material) {
  check_triangle_count(static_cast<double>(positions_.size() + 1));
  for (const Corner& corner : corners) check_vertex_range(corner.position);
  positions_.push_back({corners[0].position, corners[1].position, corners[2].position});
  file_.scene.add_triangle({}, material);
  const raytracer::Material& own = file_.scene.materials.at(material);
  const bool may_be_clear = own.alpha < 1 || own.alpha_texture != kNoTexture || own.alpha_cutoff > 1 ||
                            std::ranges::any_of(corners, [](const Corner& corner) { return corner.color.w < 1; });
  file_.scene.shapes.back().has_alpha = own.alpha_cutoff != 0 && may_be_clear;
  file_.scene.shapes.back().is_one_sided = sides_.at(material) == Sides::kFront;
  add_attributes(corners, own);
}

void SceneBuilder::add_attributes(const std::array<Corner, 3>& corners, const raytracer::Material& material) {
  raytracer::Scene& scene = file_.scene;
  const bool has_texture = std::max({material.color_texture, material.glow_texture, material.finish_texture,
                                     material.normal_texture, material.alpha_texture}) != kNoTexture;
  const bool has_color = std::ranges::any_of(
      corners, [](const Corner& corner) { return corner.color.xyz() != Vec3f{1, 1, 1} || corner.color.w != 1; });
  const bool has_normal = std::ranges::any_of(corners, [](const Corner& corner) { return corner.normal != Vec3f(); });
  if (!has_texture && !has_color && !has_normal) return;
  const Vec3f flat =
      direction_of(cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position));
  scene.shapes.back().first_normal = static_cast<int>(scene.normals.size());
  for (const Corner& corner : corners) {
    // An array that was not needed so far is filled up first.
    const auto append = [&]<typename T>(std::vector<T>& values, T value, T fallback = {}) {
      values.resize(scene.normals.size(), fallback);
      values.push_back(value);
    };
    const Vec3f normal = direction_of(corner.normal.as<double>(), flat);
    if (has_texture) append(scene.uvs, corner.uvs);
    if (has_color) append(scene.colors, corner.color, Corner().color);
    if (material.normal_texture != kNoTexture) {
      append(scene.tangents, corner.tangent.w != 0
                                 ? corner.tangent
                                 : tangent_of(corners, scene.textures[material.normal_texture], normal));
    }
    scene.normals.push_back(normal);
  }
}

SceneFile SceneBuilder::finish() {
  if (positions_.empty()) throw InputError("has no triangles");
  raytracer::Scene& scene = file_.scene;
  if (!scene.uvs.empty()) scene.uvs.resize(scene.normals.size());
  if (!scene.colors.empty()) scene.colors.resize(scene.normals.size(), Corner().color);
  if (!scene.tangents.empty()) scene.tangents.resize(scene.normals.size());
  file_.origin = origin_of(positions_);
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    const auto corner = [&](int which) { return (positions_[i].at(which) - file_.origin).as<float>(); };
    std::tie(scene.shapes[i].a, scene.shapes[i].b, scene.shapes[i].c) = std::tuple(corner(0), corner(1), corner(2));
  }
  file_.degenerate_triangles = std::erase_if(scene.shapes, [](const raytracer::Shape& shape) {
    return !std::isnormal(dot(shape.area_normal(), shape.area_normal()));
  });
  if (scene.shapes.empty()) throw InputError("has no triangles but degenerate ones");
  if (file_.degenerate_triangles > 0) warn(fmt::format("degenerate triangles skipped: {}", file_.degenerate_triangles));
  if (!ignored_.empty()) warn(fmt::format("not used: {}", fmt::join(ignored_, ", ")));
  return std::move(file_);
}

}  // namespace kernelscope
