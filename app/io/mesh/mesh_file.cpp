#include "app/io/mesh/mesh_file.h"

#include <fmt/format.h>

#include <iterator>

#include "app/io/mesh/polygon_mesh.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::string encode_ply(const Mesh& mesh) {
  std::string bytes = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", mesh.vertices.size());
  for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) bytes += fmt::format("property float {}\n", name);
  if (!mesh.colors.empty()) bytes += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n", mesh.triangles.size());
  const auto append = [&](const void* data, std::size_t count) { bytes.append(static_cast<const char*>(data), count); };
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    append(&mesh.vertices[vertex], sizeof(MeshVertex));
    if (!mesh.colors.empty()) append(&mesh.colors[vertex], 3);
  }
  for (const MeshTriangle& triangle : mesh.triangles) {
    bytes += '\3';
    append(triangle.data(), sizeof triangle);
  }
  return bytes;
}

std::string encode_obj(const Mesh& mesh) {
  std::string text = fmt::format("# {} vertices, {} triangles\n", mesh.vertices.size(), mesh.triangles.size());
  const auto out = std::back_inserter(text);
  for (const auto& [position, normal] : mesh.vertices)
    fmt::format_to(out, "v {} {} {}\n", position.x, position.y, position.z);
  for (const auto& [position, normal] : mesh.vertices)
    fmt::format_to(out, "vn {} {} {}\n", normal.x, normal.y, normal.z);
  for (const auto& [a, b, c] : mesh.triangles)
    fmt::format_to(out, "f {0}//{0} {1}//{1} {2}//{2}\n", a + 1, b + 1, c + 1);
  return text;
}

}  // namespace

bool is_mesh_extension(std::string_view extension) { return extension == ".ply" || extension == ".obj"; }

std::string encode_mesh(const Mesh& mesh, std::string_view extension) {
  if (!is_mesh_extension(extension)) throw InputError("a mesh is written as .ply or .obj");
  return extension == ".ply" ? encode_ply(mesh) : encode_obj(mesh);
}

Mesh decode_mesh(std::string_view bytes, std::string_view extension) {
  const PolygonMesh polygons = extension == ".ply" ? decode_ply(bytes) : decode_obj(bytes);
  Mesh mesh;
  for (const Vec3d& position : polygons.positions) mesh.vertices.push_back({position.as<float>(), {}});
  for_each_triangle(polygons, [&](const std::array<PolygonMesh::Corner, 3>& corners, int /*material*/) {
    mesh.triangles.push_back({corners[0].position, corners[1].position, corners[2].position});
    for (const auto& [position, uv, normal, color] : corners) {
      if (normal != PolygonMesh::kNone) mesh.vertices[position].normal = polygons.normals[normal];
    }
  });
  return mesh;
}

}  // namespace kernelscope
