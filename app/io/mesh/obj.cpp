// Wavefront OBJ.
#include <algorithm>
#include <map>
#include <utility>

#include "app/io/mesh/polygon_mesh.h"
#include "app/io/mesh/scene_builder.h"
#include "app/io/mesh/statements.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

/// Indices count from 1, or back from the last of the `count` so far.
std::uint32_t index_from(std::string_view word, std::size_t count, const Statements& line) {
  if (word.empty()) return PolygonMesh::kNone;
  const std::optional<std::int64_t> stored = number_from<std::int64_t>(word.substr(word.starts_with('+') ? 1 : 0));
  if (!stored) line.refuse("needs whole numbers, as in 1 2 3 or 1/1/1 2/2/2 3/3/3");
  const std::int64_t index = *stored < 0 ? *stored + static_cast<std::int64_t>(count) : *stored - 1;
  if (index < 0 || std::cmp_greater_equal(index, PolygonMesh::kNone)) line.refuse("has an index out of range");
  return static_cast<std::uint32_t>(index);
}

void read_face(Statements& line, int material, PolygonMesh& mesh) {
  int count = 0;
  for (std::string_view word = line.word(); !word.empty(); word = line.word(), ++count) {
    const std::uint32_t position = index_from(take_until(word, "/"), mesh.positions.size(), line);
    const std::uint32_t uv = index_from(take_until(word, "/"), mesh.uvs.size(), line);
    mesh.corners.push_back({position, uv, index_from(word, mesh.normals.size(), line), position});
  }
  if (count < 3 && line.is_unfinished()) line.refuse("is cut short");
  mesh.end_face(material);
}

/// Three more numbers are a color. One more is a weight, which matters only to curves.
void read_vertex(Statements& line, PolygonMesh& mesh) {
  mesh.positions.push_back(line.three_numbers());
  const std::array more{line.number(), line.number(), line.number()};
  if (!more[2]) return;
  mesh.colors.resize(mesh.positions.size() - 1, {1, 1, 1});
  mesh.colors.push_back(
      {clamped(more[0].value_or(0), 255), clamped(more[1].value_or(0), 255), clamped(more[2].value_or(0), 255)});
}

void drop_indices_of_missing_arrays(PolygonMesh& mesh) {
  for (PolygonMesh::Corner& corner : mesh.corners) {
    if (mesh.uvs.empty()) corner.uv = PolygonMesh::kNone;
    if (mesh.normals.empty()) corner.normal = PolygonMesh::kNone;
  }
}

}  // namespace

PolygonMesh decode_obj(std::string_view bytes) {
  PolygonMesh mesh;
  std::map<std::string, int, std::less<>> materials;
  int material = kNoMaterial;
  for (Statements line(bytes); line.next();) {
    const std::string& keyword = line.keyword();
    if (keyword == "v") {
      read_vertex(line, mesh);
    } else if (keyword == "f") {
      read_face(line, material, mesh);
    } else if (keyword == "vn") {
      mesh.normals.push_back(line.three_numbers().as<float>());
    } else if (keyword == "vt") {
      const std::optional<double> u = line.number();
      if (!u) line.refuse("needs two numbers with spaces between");
      mesh.uvs.push_back({static_cast<float>(*u), static_cast<float>(line.number().value_or(0))});
    } else if (keyword == "usemtl") {
      const auto [named, is_new] = materials.try_emplace(std::string(line.rest()), std::ssize(materials));
      if (is_new) mesh.material_names.push_back(named->first);
      material = named->second;
    } else if (keyword == "mtllib") {
      mesh.material_files.emplace_back(line.rest());
    }
  }
  // Some programs write colors from 0 to 255, and some write indices for normals that they leave out.
  if (std::ranges::any_of(mesh.colors, [](Vec3f color) { return raytracer::largest(color) > 2; })) {
    for (Vec3f& color : mesh.colors) color = color / 255.0F;
  }
  drop_indices_of_missing_arrays(mesh);
  return mesh;
}

}  // namespace kernelscope
