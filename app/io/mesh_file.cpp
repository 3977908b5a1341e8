#include "app/io/mesh_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>
#include <iterator>

#include "app/io/ply.h"
#include "app/io/wavefront.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::string encode_ply(const Mesh& mesh) {
  std::string bytes = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", mesh.vertices.size());
  for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) bytes += fmt::format("property float {}\n", name);
  if (!mesh.colours.empty()) bytes += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n", mesh.triangles.size());
  const std::size_t header = bytes.size();
  const auto append = [&](const void* data, std::size_t count) { bytes.append(static_cast<const char*>(data), count); };
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    append(&mesh.vertices[vertex], sizeof(MeshVertex));
    if (!mesh.colours.empty()) append(&mesh.colours[vertex], 3);
  }
  for (const MeshTriangle& triangle : mesh.triangles) {
    bytes += '\3';
    append(triangle.data(), sizeof triangle);
  }
  // Assimp 5.2 takes a first byte of 10 for part of the header's line end. One unit in the last place avoids it.
  if (bytes.size() > header && bytes[header] == '\n') ++bytes[header];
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

void append_part(const aiMesh& part, Mesh& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  const auto vector_of = [](const aiVector3D& vector) { return Vec3f{vector.x, vector.y, vector.z}; };
  for (unsigned vertex = 0; vertex < part.mNumVertices; ++vertex) {
    mesh.vertices.push_back(
        {vector_of(part.mVertices[vertex]), part.HasNormals() ? vector_of(part.mNormals[vertex]) : Vec3f()});
  }
  for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
    if (face.mNumIndices == 3)
      mesh.triangles.push_back({first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
  }
}

}  // namespace

bool is_mesh_extension(std::string_view extension) { return extension == ".ply" || extension == ".obj"; }

std::string encode_mesh(const Mesh& mesh, std::string_view extension) {
  if (!is_mesh_extension(extension)) throw InputError("a mesh is written as .ply or .obj");
  return extension == ".ply" ? encode_ply(mesh) : encode_obj(mesh);
}

Mesh decode_mesh(std::string_view bytes, std::string_view extension) {
  Mesh mesh;
  if (bytes == encode_mesh(mesh, extension)) return mesh;  // Assimp refuses an empty one
  const std::string tidy = extension == ".ply" ? tidy_ply(bytes) : tidy_obj_shapes(bytes);
  if (tidy.empty()) throw InputError("has no triangles");
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(tidy.data(), tidy.size(), aiProcess_ValidateDataStructure,
                                                     std::string(extension.substr(1)).c_str());
  if (scene == nullptr) throw InputError(fmt::format("cannot be read as a mesh: {}", importer.GetErrorString()));
  for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) append_part(*part, mesh);
  return mesh;
}

}  // namespace kernelscope
