#include "app/io/mesh/scene_file.h"

#include <algorithm>

#include "app/io/image/picture_file.h"
#include "app/io/mesh/gltf.h"
#include "app/io/mesh/mtl.h"
#include "app/io/mesh/polygon_mesh.h"
#include "app/os/file.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxModelBytes = 4 * kGibibyte;

/// Programs write colors as they look on a screen.
Vec4f linear_color(Vec3f stored) { return with_w(raytracer::from_srgb(stored), 1.0F); }

/// `materials` are the scene's for each of the mesh's names. A face without one has its own colors, or else is grey.
void add_polygons(const PolygonMesh& mesh, const std::vector<int>& materials, SceneBuilder& builder) {
  const int grey = builder.add_material({.color = kDefaultGrey});
  const int colored = builder.add_material({.color = {1, 1, 1}});
  for_each_triangle(mesh, [&](const std::array<PolygonMesh::Corner, 3>& indices, int name) {
    const int material = name == kNoMaterial ? kNoMaterial : materials.at(name);
    const bool has_colors = material == kNoMaterial && std::ranges::all_of(indices, [&](const auto& corner) {
                              return corner.color < mesh.colors.size();
                            });
    std::array<Corner, 3> corners;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const auto [position, uv, normal, color] = indices.at(i);
      corners.at(i).position = mesh.positions[position];
      if (uv != PolygonMesh::kNone) corners.at(i).uvs[0] = {mesh.uvs[uv].u, 1 - mesh.uvs[uv].v};
      if (normal != PolygonMesh::kNone) corners.at(i).normal = mesh.normals[normal];
      if (has_colors) corners.at(i).color = linear_color(mesh.colors[color]);
    }
    const int own = has_colors ? colored : grey;
    builder.add_triangle(corners, material == kNoMaterial ? own : material);
  });
}

void add_ply(std::string_view bytes, const std::filesystem::path& path, SceneBuilder& builder) {
  const PolygonMesh mesh = decode_ply(bytes);
  std::vector<int> materials;
  for (const std::string& name : mesh.material_names) {
    const auto texture = builder.texture_of(name, [&] { return read_picture(find_beside(path, name)); });
    materials.push_back(texture
                            ? builder.add_material({.color = {1, 1, 1}, .color_texture = builder.add_texture(*texture)})
                            : kNoMaterial);
  }
  add_polygons(mesh, materials, builder);
}

}  // namespace

SceneFile read_scene(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (std::ranges::count(kSceneExtensions, extension) == 0)
    throw InputError(about_file(path, "is not a model: .obj, .gltf, .glb, .ply or .stl"));
  return decode_file(path, kMaxModelBytes, [&](std::string_view bytes) {
    SceneBuilder builder;
    if (extension == ".obj") {
      const PolygonMesh mesh = decode_obj(bytes);
      add_polygons(mesh, add_mtl_materials(mesh, path, builder), builder);
    } else if (extension == ".ply") {
      add_ply(bytes, path, builder);
    } else if (extension == ".stl") {
      add_polygons(decode_stl(bytes), {}, builder);
    } else {
      add_gltf(bytes, path, builder);
    }
    return builder.finish();
  });
}

}  // namespace kernelscope
