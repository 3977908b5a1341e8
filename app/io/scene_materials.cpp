#include "app/io/scene_materials.h"

#include <assimp/GltfMaterial.h>
#include <assimp/ObjMaterial.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <map>

#include "app/io/file.h"
#include "app/io/picture_file.h"

namespace kernelscope {
namespace {

using raytracer::Finish;
using raytracer::Material;

constexpr float kBrightest = 1e12F;
constexpr float kMostIndex = 10;

/// Values from the file are held to their ranges, and NaN to the lower end.
float held(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

float number_of(const aiMaterial& from, const char* key, unsigned type, unsigned index, float usual, float most = 1) {
  from.Get(key, type, index, usual);
  return held(usual, most);
}

Vec3f color_of(const aiMaterial& from, const char* key, unsigned type, unsigned index, float usual, float most = 1) {
  aiColor3D color(usual);
  from.Get(key, type, index, color);
  return {held(color.r, most), held(color.g, most), held(color.b, most)};
}

Material glass(const aiMaterial& from, Vec3f tint) {
  const float index = number_of(from, AI_MATKEY_REFRACTI, 0, kMostIndex);
  return {.color = tint, .finish = Finish::kGlass, .index = index > 1 ? index : raytracer::kGlassIndex};
}

Material from_gltf(const aiMaterial& from) {
  const Vec3f color = color_of(from, AI_MATKEY_COLOR_DIFFUSE, 1);
  if (number_of(from, AI_MATKEY_TRANSMISSION_FACTOR, 0) >= 0.5F) return glass(from, color);
  return {.color = color,
          .finish = Finish::kGlossy,
          .roughness = raytracer::square(number_of(from, AI_MATKEY_ROUGHNESS_FACTOR, 1)),
          .metalness = number_of(from, AI_MATKEY_METALLIC_FACTOR, 0)};
}

Material from_mtl(const aiMaterial& from) {
  constexpr float kMirrorExponent = 1000;
  const Vec3f diffuse = color_of(from, AI_MATKEY_COLOR_DIFFUSE, 1);
  const Vec3f specular = color_of(from, AI_MATKEY_COLOR_SPECULAR, 0);
  const float shine = raytracer::largest(specular);
  int model = 2;
  from.Get(AI_MATKEY_OBJ_ILLUM, model);
  if (model == 6 || model == 7 || number_of(from, AI_MATKEY_OPACITY, 1) < 0.5F) {
    // Programs differ on whether Tf is what passes or what is lost; glass passes most.
    const Vec3f filter = color_of(from, AI_MATKEY_COLOR_TRANSPARENT, 1);
    return glass(from, raytracer::largest(filter) < 0.5F ? Vec3f{1, 1, 1} - filter : filter);
  }
  const float exponent = number_of(from, AI_MATKEY_SHININESS, 0, kMirrorExponent);
  const float roughness = exponent == kMirrorExponent ? 0 : std::sqrt(2 / (exponent + 2));
  if (shine == 0) return {.color = diffuse};
  if (model == 3 || model == 5 || model == 8 || raytracer::largest(diffuse) == 0) {
    // Blender writes a metal's colour as Kd, and leaves Ks at a half.
    const bool is_in_kd = raytracer::largest(diffuse) >= shine;
    return {
        .color = is_in_kd ? diffuse : specular, .finish = Finish::kMetal, .roughness = exponent == 0 ? 0 : roughness};
  }
  constexpr float kCoatAtFullShine = 0.32F;  // which gives the usual Ks of a half the usual 4%
  return {.color = diffuse,
          .finish = Finish::kGlossy,
          .roughness = roughness,
          .coat = kCoatAtFullShine * shine * shine * shine};
}

class Textures {
 public:
  Textures(const aiScene& imported, std::filesystem::path folder, raytracer::Scene& scene,
           std::vector<std::string>& warnings)
      : imported_(&imported), folder_(std::move(folder)), scene_(&scene), warnings_(&warnings) {}

  int add(const aiMaterial& from, aiTextureType type, unsigned index = 0) {
    aiString name;
    std::array<aiTextureMapMode, 3> modes{};
    if (from.GetTexture(type, index, &name, nullptr, nullptr, nullptr, nullptr, modes.data()) != aiReturn_SUCCESS)
      return raytracer::kNoTexture;
    const auto [known, is_new] = pictures_.try_emplace(name.C_Str());
    if (is_new) known->second = load(known->first);
    if (known->second.size.area() == 0) return raytracer::kNoTexture;
    scene_->textures.push_back({known->second.first, known->second.size, wrap_of(modes[0]), wrap_of(modes[1])});
    return static_cast<int>(scene_->textures.size()) - 1;
  }

 private:
  static raytracer::Wrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Wrap) return raytracer::Wrap::kRepeat;
    return mode == aiTextureMapMode_Mirror ? raytracer::Wrap::kMirror : raytracer::Wrap::kClamp;
  }

  raytracer::Texture load(std::string name) {
    try {
      const aiTexture* embedded = imported_->GetEmbeddedTexture(name.c_str());
      std::ranges::replace(name, '\\', '/');
      const Picture picture = embedded != nullptr
                                  ? decode_picture({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth})
                                  : read_picture(folder_ / name);
      const raytracer::Texture texture{scene_->texels.size(), picture.size};
      scene_->texels.insert(scene_->texels.end(), picture.pixels.begin(), picture.pixels.end());
      return texture;
    } catch (const InputError& error) {
      warnings_->push_back(fmt::format("its texture {:?} is left out: {}", name, error.what()));
      return {};
    }
  }

  const aiScene* imported_;
  std::filesystem::path folder_;
  raytracer::Scene* scene_;
  std::vector<std::string>* warnings_;
  std::map<std::string, raytracer::Texture> pictures_;
};

}  // namespace

std::vector<ImportedMaterial> import_materials(const aiScene& imported, const std::filesystem::path& path,
                                               raytracer::Scene& scene, std::vector<std::string>& warnings) {
  constexpr Material kClay{.color = {0.6F, 0.6F, 0.6F}};  // as Assimp gives an OBJ with no material
  const bool is_obj = extension_of(path) == ".obj";
  const bool is_gltf = extension_of(path).starts_with(".gl");
  Textures textures(imported, path.parent_path(), scene, warnings);
  std::vector<ImportedMaterial> sides;
  for (const aiMaterial* from : std::span(imported.mMaterials, imported.mNumMaterials)) {
    Material material = kClay;
    if (is_obj || is_gltf) material = is_obj ? from_mtl(*from) : from_gltf(*from);
    const int color_texture = textures.add(*from, aiTextureType_DIFFUSE);
    if (color_texture != raytracer::kNoTexture && material.color == kClay.color) material.color = {1, 1, 1};
    material.color_texture = color_texture;
    material.emission = color_of(*from, AI_MATKEY_COLOR_EMISSIVE, 0, kBrightest) *
                        number_of(*from, AI_MATKEY_EMISSIVE_INTENSITY, 1, kBrightest);
    material.glow_texture = textures.add(*from, aiTextureType_EMISSIVE);
    if (is_gltf)
      material.finish_texture = textures.add(*from, AI_MATKEY_GLTF_PBRMETALLICROUGHNESS_METALLICROUGHNESS_TEXTURE);
    scene.add(material);

    bool is_two_sided = !is_gltf;
    int uv_set = 0;
    if (is_gltf) from->Get(AI_MATKEY_TWOSIDED, is_two_sided);
    from->Get(AI_MATKEY_UVWSRC_DIFFUSE(0), uv_set);
    sides.push_back({!is_two_sided && material.finish != Finish::kGlass, static_cast<unsigned>(uv_set)});
  }
  return sides;
}

}  // namespace kernelscope
