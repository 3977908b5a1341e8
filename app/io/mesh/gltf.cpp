#include "app/io/mesh/gltf.h"

#include <fmt/format.h>

#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "app/io/mesh/gltf_accessor.h"
#include "app/io/mesh/gltf_material.h"
#include "app/os/text.h"

namespace kernelscope {
namespace gltf {
namespace {

using Matrix = glm::dmat4;

constexpr std::array kSupportedExtensions{"EXT_mesh_gpu_instancing",
                                          "EXT_meshopt_compression",
                                          "EXT_texture_webp",
                                          "KHR_draco_mesh_compression",
                                          "KHR_materials_emissive_strength",
                                          "KHR_materials_ior",
                                          "KHR_materials_pbrSpecularGlossiness",
                                          "KHR_materials_transmission",
                                          "KHR_materials_unlit",
                                          "KHR_mesh_quantization",
                                          "KHR_texture_transform"};

enum Mode : std::uint8_t { kTriangles = 4, kStrip = 5, kFan = 6 };

void check_extensions(const Json& root, SceneBuilder& builder) {
  for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
    for (const Json& entry : member(root, list)) {
      const std::string name = entry.get<std::string>().substr(0, 2 * kMaxExcerptLength);
      if (std::ranges::count(kSupportedExtensions, name) != 0) continue;
      // Blender marks its lights as required, but the model is whole without them.
      if (std::string_view(list).ends_with("Required") && name != "KHR_lights_punctual")
        throw InputError(fmt::format("requires the extension {:?}, which is not supported", name));
      builder.ignore(name);
    }
  }
  for (const char* list : {"animations", "cameras"}) {
    if (!member(root, list).empty()) builder.ignore(list);
  }
}

Matrix matrix_of(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
  const glm::dquat quaternion = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(Matrix(1), translation) * glm::mat4_cast(quaternion), scale);
}

Matrix local_matrix(const Json& node) {
  if (node.contains("matrix")) return glm::make_mat4(numbers<16>(node, "matrix", {}).data());
  return matrix_of(glm::make_vec3(numbers<3>(node, "translation", {}).data()),
                   glm::make_vec4(numbers<4>(node, "rotation", {0, 0, 0, 1}).data()),
                   glm::make_vec3(numbers<3>(node, "scale", {1, 1, 1}).data()));
}

/// `fallback` if the accessor has no elements.
glm::dvec4 vector_at(const Accessor& accessor, std::size_t index, glm::dvec4 fallback = {}) {
  if (accessor.count() == 0) return fallback;
  return {accessor.at(index, 0), accessor.at(index, 1), accessor.at(index, 2), accessor.at(index, 3, fallback.w)};
}

Vec3d vec3_of(glm::dvec3 vector) { return {vector.x, vector.y, vector.z}; }

std::size_t triangles_among(std::size_t corners, std::size_t mode) {
  if (mode == kTriangles) return corners / 3;
  return (mode == kStrip || mode == kFan) && corners > 2 ? corners - 2 : 0;
}

std::size_t mode_of(const Json& primitive) {
  return primitive.contains("mode") ? whole_number(primitive["mode"]) : std::size_t{kTriangles};
}

/// A primitive's vertices, as one node shows them.
class PosedPrimitive {
 public:
  /// `joints` are empty unless it is skinned.
  PosedPrimitive(Document& document, const Json& primitive, const Json& weights, const AddedMaterial& material,
                 const std::vector<Matrix>& joints)
      : data_(document, primitive),
        mode_(mode_of(primitive)),
        material_(material.index),
        joints_(&joints),
        positions_(data_.attribute("POSITION")),
        normals_(data_.attribute("NORMAL")),
        tangents_(data_.attribute("TANGENT")),
        colors_(data_.attribute("COLOR_0")) {
    for (const std::size_t set : material.uv_sets) uvs_.push_back(data_.attribute(fmt::format("TEXCOORD_{}", set)));
    for (int set = 0; !joints.empty() && data_.attribute(fmt::format("JOINTS_{}", set)).count() > 0; ++set)
      influences_.push_back(
          {data_.attribute(fmt::format("JOINTS_{}", set)), data_.attribute(fmt::format("WEIGHTS_{}", set))});
    const Json& targets = member(primitive, "targets");
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      const auto displacements = [&](const char* name) {
        return targets[i].contains(name) ? Accessor(document, targets[i][name]) : Accessor();
      };
      if (weights[i] != 0)
        morphs_.push_back({weights[i].get<double>(), displacements("POSITION"), displacements("NORMAL")});
    }
  }

  void add_to(SceneBuilder& builder, const Matrix& placement) const {
    if (positions_.count() == 0) return;
    const bool has_indices = data_.indices.count() > 0;
    const std::size_t count = triangles_among(has_indices ? data_.indices.count() : positions_.count(), mode_);
    // A skinned mesh is placed by its joints alone.
    const bool is_mirrored = influences_.empty() && glm::determinant(placement) < 0;
    for (std::size_t i = 0; i < count; ++i) {
      std::array<std::size_t, 3> order{3 * i, (3 * i) + 1, (3 * i) + 2};
      if (mode_ == kStrip) order = {i, i + 1 + (i % 2), i + 2 - (i % 2)};
      if (mode_ == kFan) order = {i + 1, i + 2, 0};
      if (is_mirrored) std::swap(order[1], order[2]);
      std::array<Corner, 3> corners;
      std::ranges::transform(order, corners.begin(), [&](std::size_t place) {
        const std::size_t vertex = has_indices ? index_in(data_.indices, place) : place;
        return corner(vertex, influences_.empty() ? placement : skin_matrix(vertex));
      });
      builder.add_triangle(corners, material_);
    }
  }

 private:
  struct Morph {
    double weight;
    Accessor positions, normals;
  };
  struct Influences {
    Accessor joints, weights;
  };

  static std::size_t index_in(const Accessor& accessor, std::size_t element, std::size_t component = 0) {
    const double index = accessor.at(element, component);
    return index >= 0 && index < 0x1p32 ? static_cast<std::size_t>(index) : SIZE_MAX;
  }

  [[nodiscard]] Matrix skin_matrix(std::size_t vertex) const {
    Matrix blend(0);
    for (const auto& [joints, weights] : influences_) {
      for (std::size_t i = 0; i < 4; ++i) {
        const double weight = weights.at(vertex, i);
        if (weight == 0) continue;
        if (index_in(joints, vertex, i) >= joints_->size())
          throw InputError("a vertex names a joint that its skin lacks");
        blend += weight * (*joints_)[index_in(joints, vertex, i)];
      }
    }
    return blend[3][3] > 0 ? blend / blend[3][3] : Matrix(1);  // rounded weights do not quite add up to 1
  }

  [[nodiscard]] Corner corner(std::size_t vertex, const Matrix& matrix) const {
    glm::dvec3 position = vector_at(positions_, vertex);
    glm::dvec3 normal = vector_at(normals_, vertex);
    for (const auto& [weight, positions, normals] : morphs_) {
      position += weight * glm::dvec3(vector_at(positions, vertex));
      normal += weight * glm::dvec3(vector_at(normals, vertex));
    }
    const glm::dmat3 linear(matrix);
    const glm::dvec4 color = glm::clamp(vector_at(colors_, vertex, glm::dvec4(1)), 0.0, 1.0);
    Corner corner{.position = vec3_of(matrix * glm::dvec4(position, 1)),
                  .color = with_w(vec3_of(color).as<float>(), static_cast<float>(color.w))};
    if (normals_.count() > 0) corner.normal = vec3_of(glm::normalize(normal * glm::inverse(linear))).as<float>();
    if (tangents_.count() > 0) {
      const glm::dvec4 tangent = vector_at(tangents_, vertex);
      corner.tangent = with_w(vec3_of(glm::normalize(linear * glm::dvec3(tangent))).as<float>(),
                              tangent.w * glm::determinant(linear) < 0 ? -1.0F : 1.0F);
    }
    for (std::size_t set = 0; set < uvs_.size(); ++set) {
      const glm::vec2 uv = vector_at(uvs_[set], vertex);
      corner.uvs.at(set) = {uv.x, uv.y};
    }
    return corner;
  }

  Primitive data_;
  std::size_t mode_;
  int material_;
  const std::vector<Matrix>* joints_;
  Accessor positions_, normals_, tangents_, colors_;
  std::vector<Accessor> uvs_;
  std::vector<Influences> influences_;
  std::vector<Morph> morphs_;
};

class SceneReader {
 public:
  SceneReader(Document& document, SceneBuilder& builder) : document_(&document), builder_(&builder) {}

  void read() {
    place_nodes();
    // A small file can name a mesh very many times, so the triangles are counted first.
    double triangles = 0;
    for (const Json* node : shown_) triangles += triangles_of(*node);
    check_triangle_count(triangles);
    for (const Json* node : shown_) add_node(*node);
  }

 private:
  /// Works out the matrix of every node, since a skin may use any, and lists the scene's nodes that have a mesh.
  void place_nodes() {
    const Json& root = document_->root();
    std::set<const Json*> roots;
    for (const Json& node : member(root, "nodes")) roots.insert(&node);
    for (const Json& node : member(root, "nodes")) {
      for (const Json& child : member(node, "children")) {
        if (roots.erase(&document_->item("nodes", child)) == 0) throw InputError("a node has two parents");
      }
    }
    std::set<const Json*> in_scene = roots;
    if (!member(root, "scenes").empty()) {
      in_scene.clear();
      for (const Json& node : member(document_->item("scenes", whole_number(root, "scene")), "nodes"))
        in_scene.insert(&document_->item("nodes", node));
      if (root["scenes"].size() > 1) builder_->ignore("scenes other than the default one");
    }
    std::vector<const Json*> pending(roots.rbegin(), roots.rend());
    for (const Json* root_node : roots) matrices_[root_node] = local_matrix(*root_node);
    while (!pending.empty()) {
      const Json* node = pending.back();
      pending.pop_back();
      if (in_scene.contains(node) && node->contains("mesh")) shown_.push_back(node);
      for (const Json& index : member(*node, "children")) {
        const Json* child = pending.emplace_back(&document_->item("nodes", index));
        matrices_[child] = matrices_.at(node) * local_matrix(*child);
        if (in_scene.contains(node)) in_scene.insert(child);
      }
    }
  }

  static const Json& instancing_of(const Json& node) {
    return member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  }

  [[nodiscard]] std::size_t count_of(const Json& accessor) const {
    return accessor.is_null() ? 0 : whole_number(document_->item("accessors", accessor), "count");
  }
  [[nodiscard]] std::size_t instance_count(const Json& node) const {
    return instancing_of(node).empty() ? 1 : count_of(instancing_of(node).front());
  }
  [[nodiscard]] std::size_t triangles_in(const Json& primitive) const {
    const Json& corners =
        primitive.contains("indices") ? primitive["indices"] : member(member(primitive, "attributes"), "POSITION");
    return triangles_among(count_of(corners), mode_of(primitive));
  }
  [[nodiscard]] double triangles_of(const Json& node) const {
    double count = 0;
    for (const Json& primitive : member(document_->item("meshes", node["mesh"]), "primitives"))
      count += static_cast<double>(triangles_in(primitive));
    return count * static_cast<double>(instance_count(node));
  }

  std::vector<Matrix> joints_of(const Json& node) {
    if (!node.contains("skin")) return {};
    const Json& skin = document_->item("skins", node["skin"]);
    const Accessor inverses =
        skin.contains("inverseBindMatrices") ? Accessor(*document_, skin["inverseBindMatrices"]) : Accessor();
    std::vector<Matrix> joints;
    for (const Json& index : member(skin, "joints")) {
      const auto placed = matrices_.find(&document_->item("nodes", index));
      if (placed == matrices_.end()) throw InputError("a joint is its own ancestor");
      Matrix inverse(1);
      for (int i = 0; i < 16 && inverses.count() > 0; ++i) inverse[i / 4][i % 4] = inverses.at(joints.size(), i);
      joints.push_back(placed->second * inverse);
    }
    return joints;
  }

  const AddedMaterial& material_of(const Json& primitive) {
    const Json& index = member(primitive, "material");
    const Json* material = index.is_null() ? &index : &document_->item("materials", index);
    if (!materials_.contains(material)) materials_[material] = add_material(*document_, *material, *builder_);
    return materials_.at(material);
  }

  void add_node(const Json& node) {
    const Json& mesh = document_->item("meshes", node["mesh"]);
    const std::vector<Matrix> joints = joints_of(node);
    const auto instance_attribute = [&](const char* name) {
      return instancing_of(node).contains(name) ? Accessor(*document_, instancing_of(node)[name]) : Accessor();
    };
    const Accessor translations = instance_attribute("TRANSLATION");
    const Accessor rotations = instance_attribute("ROTATION");
    const Accessor scales = instance_attribute("SCALE");
    for (const Json& primitive : member(mesh, "primitives")) {
      if (mode_of(primitive) < kTriangles) builder_->ignore("points and lines");
      if (triangles_in(primitive) == 0) continue;
      const PosedPrimitive posed(*document_, primitive, member(node.contains("weights") ? node : mesh, "weights"),
                                 material_of(primitive), joints);
      for (std::size_t instance = 0; instance < instance_count(node); ++instance) {
        posed.add_to(*builder_, matrices_.at(&node) * matrix_of(vector_at(translations, instance),
                                                                vector_at(rotations, instance, {0, 0, 0, 1}),
                                                                vector_at(scales, instance, glm::dvec4(1))));
      }
    }
  }

  Document* document_;
  SceneBuilder* builder_;
  std::map<const Json*, Matrix> matrices_;
  std::vector<const Json*> shown_;
  std::map<const Json*, AddedMaterial> materials_;
};

}  // namespace
}  // namespace gltf

void add_gltf(std::string_view bytes, const std::filesystem::path& path, SceneBuilder& builder) {
  try {
    gltf::Document document(bytes, path);
    gltf::check_extensions(document.root(), builder);
    gltf::SceneReader(document, builder).read();
  } catch (const gltf::Json::exception& error) {
    constexpr std::size_t kMaxReasonLength = 200;
    const std::string_view reason = error.what();
    throw InputError(fmt::format("cannot be read as glTF: {}", reason.substr(reason.find(' ') + 1, kMaxReasonLength)));
  }
}

}  // namespace kernelscope
