#include "app/io/scene_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <mutex>

#include "app/io/file.h"
#include "app/io/model_files.h"
#include "app/io/scene_materials.h"
#include "app/io/text.h"

namespace kernelscope {
namespace {

constexpr std::size_t kLargestFile = 4 * kGibibyte;
constexpr float kFurthest = 1e9F;  // the square of a triangle's area must fit a float

/// Assimp only logs some of what users must hear. It has one log, so imports take turns.
class ImportLog final : public Assimp::LogStream {
 public:
  ImportLog() { Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)->attachStream(this, kSeverities); }
  ~ImportLog() override {
    Assimp::DefaultLogger::get()->detachStream(this, kSeverities);
    Assimp::DefaultLogger::kill();
  }
  ImportLog(const ImportLog&) = delete;
  ImportLog& operator=(const ImportLog&) = delete;

  void write(const char* line) override {
    constexpr std::string_view kNoMtl = "Unable to locate material file ";
    const std::string_view text = line;
    if (const std::size_t at = text.find(kNoMtl); at != std::string_view::npos)
      missing_files.emplace_back(trimmed(text.substr(at + kNoMtl.size())));
    has_dropped_faces = has_dropped_faces || text.find("out-of-range indices") != std::string_view::npos;
  }

  std::vector<std::string> missing_files;
  bool has_dropped_faces = false;

 private:
  static constexpr unsigned kSeverities = Assimp::Logger::Warn | Assimp::Logger::Err;

  static std::mutex& turns() {
    static std::mutex mutex;
    return mutex;
  }

  std::scoped_lock<std::mutex> turn_{turns()};
};

struct Instance {
  const aiMesh* mesh;
  aiMatrix4x4 transform;
};

std::vector<Instance> instances_of(const aiScene& imported) {
  std::vector<Instance> instances;
  std::size_t faces = 0;
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> pending{{imported.mRootNode, {}}};
  while (!pending.empty()) {
    const auto [node, outer] = pending.back();
    pending.pop_back();
    const aiMatrix4x4 transform = outer * node->mTransformation;
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
      instances.push_back({imported.mMeshes[mesh], transform});
      faces += imported.mMeshes[mesh]->mNumFaces;
    }
    if (faces > raytracer::kMostShapes)
      throw InputError(fmt::format("has more than the limit of {} triangles", raytracer::kMostShapes));
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) pending.emplace_back(child, transform);
  }
  return instances;
}

Vec3f vector_of(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

void require_in_reach(Vec3f vertex) {
  const auto [x, y, z] = vertex;
  if (std::abs(x) <= kFurthest && std::abs(y) <= kFurthest && std::abs(z) <= kFurthest) return;
  throw InputError(
      fmt::format("the vertex ({}, {}, {}) is not finite, or is beyond the limit of {:g}", x, y, z, kFurthest));
}

/// `usual` if the vector has no direction.
Vec3f direction_of(Vec3f vector, Vec3f usual) { return normalize(std::isnormal(dot(vector, vector)) ? vector : usual); }

void add_instance(const Instance& instance, const ImportedMaterial& material, SceneFile& file) {
  const aiMesh& mesh = *instance.mesh;
  raytracer::Scene& scene = file.scene;
  const bool is_mirrored = instance.transform.Determinant() < 0;
  const aiMatrix3x3 for_normals = aiMatrix3x3(instance.transform).Inverse().Transpose();
  const bool has_uvs = !scene.textures.empty() && mesh.HasTextureCoords(material.uv_set);
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) continue;  // a point or a line
    std::array indices{face.mIndices[0], face.mIndices[1], face.mIndices[2]};
    if (is_mirrored) std::swap(indices[1], indices[2]);
    std::array<Vec3f, 3> corners;
    std::ranges::transform(indices, corners.begin(),
                           [&](unsigned index) { return vector_of(instance.transform * mesh.mVertices[index]); });
    const Vec3f area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    std::ranges::for_each(corners, require_in_reach);
    if (!std::isnormal(dot(area, area))) {
      ++file.degenerate_triangles;
      continue;
    }
    scene.add_triangle(corners, static_cast<int>(mesh.mMaterialIndex));
    scene.shapes.back().is_one_sided = material.is_one_sided;
    if (!mesh.HasNormals() && !has_uvs) continue;
    scene.shapes.back().first_normal = static_cast<int>(scene.normals.size());
    for (const unsigned index : indices) {
      scene.normals.push_back(
          direction_of(mesh.HasNormals() ? vector_of(for_normals * mesh.mNormals[index]) : area, area));
      const aiVector3D uv = has_uvs ? mesh.mTextureCoords[material.uv_set][index] : aiVector3D();
      if (!scene.textures.empty()) scene.uvs.push_back({uv.x, 1 - uv.y});
    }
  }
}

/// Assimp's triangulation aborts on a face with none.
void require_corners(const aiScene& imported) {
  for (const aiMesh* mesh : std::span(imported.mMeshes, imported.mNumMeshes)) {
    if (std::ranges::count(std::span(mesh->mFaces, mesh->mNumFaces), 0U, &aiFace::mNumIndices) > 0)
      throw InputError("a face has no corners");
  }
}

const aiScene& import(Assimp::Importer& importer, const std::filesystem::path& path,
                      std::vector<std::string>& warnings) {
  const ImportLog log;
  const aiScene* imported = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure);
  if (imported != nullptr) {
    require_corners(*imported);
    imported = importer.ApplyPostProcessing(aiProcess_Triangulate | aiProcess_TransformUVCoords);
  }
  const std::string_view error = importer.GetErrorString();
  if (log.has_dropped_faces || error.find("out of range") != std::string_view::npos)
    throw InputError("a face has an index out of range");
  const bool is_bare =
      std::ranges::any_of(std::array{"mNumMeshes is 0", "contains no", "OBJ-file is too small"},
                          [&](const char* reason) { return error.find(reason) != std::string_view::npos; });
  if (imported == nullptr)
    throw InputError(is_bare ? "has no triangles" : fmt::format("cannot be read as a model: {}", error));
  for (const std::string& name : log.missing_files)
    warnings.push_back(fmt::format("its material file {:?} is missing", name));
  return *imported;
}

}  // namespace

SceneFile read_scene(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (std::ranges::count(kSceneExtensions, extension) == 0)
    throw InputError(about_file(path, "is not a model: .obj, .gltf, .glb, .ply or .stl"));
  std::string bytes = read_file(path, kLargestFile);
  return naming_file(path, [&] {
    SceneFile file;
    Assimp::Importer importer;
    auto* const tidy_files = extension.starts_with(".gl") ? nullptr : new ModelFiles(path, bytes, file.warnings);
    if (tidy_files != nullptr) importer.SetIOHandler(tidy_files);  // which owns it
    std::string().swap(bytes);  // Assimp reads by the path, to find the files that this one names
    const aiScene& imported = import(importer, path, file.warnings);
    if (tidy_files != nullptr && extension == ".obj" && file.warnings.empty())
      tidy_files->note_undefined_materials(imported);
    const std::vector<ImportedMaterial> materials = import_materials(imported, path, file.scene, file.warnings);
    for (const Instance& instance : instances_of(imported))
      add_instance(instance, materials.at(instance.mesh->mMaterialIndex), file);
    if (file.scene.shapes.empty())
      throw InputError(file.degenerate_triangles > 0 ? "has no triangles but degenerate ones" : "has no triangles");
    if (file.degenerate_triangles > 0)
      file.warnings.push_back(fmt::format("degenerate triangles skipped: {}", file.degenerate_triangles));
    return file;
  });
}

}  // namespace kernelscope
