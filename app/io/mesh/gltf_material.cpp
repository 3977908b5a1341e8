#include "app/io/mesh/gltf_material.h"

#include <fmt/format.h>

#include "app/io/image/picture_file.h"

namespace kernelscope::gltf {
namespace {

using raytracer::Finish;
using raytracer::kNoTexture;
using raytracer::Material;
using raytracer::square;

raytracer::Wrap wrap_of(const Json& sampler, const char* key) {
  constexpr std::size_t kClampToEdge = 33071;
  constexpr std::size_t kMirroredRepeat = 33648;
  if (whole_number(sampler, key) == kClampToEdge) return raytracer::Wrap::kClamp;
  return whole_number(sampler, key) == kMirroredRepeat ? raytracer::Wrap::kMirror : raytracer::Wrap::kRepeat;
}

/// Scales, then turns anticlockwise as seen with v running down, then shifts.
raytracer::UvTransform transform_of(const Json& transform) {
  const auto [scale_u, scale_v] = numbers<2>(transform, "scale", {1, 1});
  const auto [offset_u, offset_v] = numbers<2>(transform, "offset", {0, 0});
  const double angle = number(transform, "rotation", 0);
  const auto uv = [](double u, double v) { return raytracer::Uv{static_cast<float>(u), static_cast<float>(v)}; };
  return {uv(scale_u * std::cos(angle), -scale_u * std::sin(angle)),
          uv(scale_v * std::sin(angle), scale_v * std::cos(angle)), uv(offset_u, offset_v)};
}

Vec3f color_of(const Json& object, const char* key, double fallback, float maximum = 1) {
  const auto [red, green, blue] = numbers<3>(object, key, {fallback, fallback, fallback});
  return {clamped(red, maximum), clamped(green, maximum), clamped(blue, maximum)};
}

class MaterialReader {
 public:
  MaterialReader(Document& document, SceneBuilder& builder) : document_(&document), builder_(&builder) {}

  AddedMaterial add(const Json& from) {
    Material material = surface_of(from);
    const float strength =
        clamped(number(extension(from, "KHR_materials_emissive_strength"), "emissiveStrength", 1), kMaxEmission);
    material.emission = color_of(from, "emissiveFactor", 0, kMaxEmission) * strength;
    material.glow_texture = texture(member(from, "emissiveTexture"));
    material.normal_texture = texture(member(from, "normalTexture"));
    material.normal_scale = static_cast<float>(number(member(from, "normalTexture"), "scale", 1));
    if (from.contains("occlusionTexture")) builder_->ignore("occlusion maps (the paths find that shade themselves)");
    if (!extension(from, "KHR_materials_unlit").is_null()) {
      material = {
          .color = material.color, .is_unlit = true, .color_texture = material.color_texture, .alpha = material.alpha};
    }
    const std::string mode = text(from, "alphaMode");
    if (mode == "MASK") material.alpha_cutoff = clamped(number(from, "alphaCutoff", 0.5), 2);
    if (mode == "BLEND") material.alpha_cutoff = raytracer::kBlended;
    if (material.alpha_cutoff != 0) material.alpha_texture = material.color_texture;
    const bool has_back = (from.is_object() && from.value("doubleSided", false)) || material.finish == Finish::kGlass;
    return {builder_->add_material(material, has_back ? SceneBuilder::Sides::kBoth : SceneBuilder::Sides::kFront),
            uv_sets_};
  }

 private:
  Material surface_of(const Json& from) {
    constexpr float kMaxRefractiveIndex = 10;
    Material material{.finish = Finish::kGlossy};
    const auto read_base = [&](const Json& model, const char* factor, const char* map) {
      material.color = color_of(model, factor, 1);
      material.alpha = clamped(numbers<4>(model, factor, {1, 1, 1, 1})[3]);
      material.color_texture = texture(member(model, map));
    };
    if (const Json& glossy = extension(from, "KHR_materials_pbrSpecularGlossiness"); !glossy.is_null()) {
      read_base(glossy, "diffuseFactor", "diffuseTexture");
      material.coat = color_of(glossy, "specularFactor", 1);
      material.roughness = square(1 - clamped(number(glossy, "glossinessFactor", 1)));
      material.finish_texture = texture(member(glossy, "specularGlossinessTexture"));
      material.has_gloss_map = true;
      return material;
    }
    const Json& metallic = member(from, "pbrMetallicRoughness");
    read_base(metallic, "baseColorFactor", "baseColorTexture");
    const float index =
        clamped(number(extension(from, "KHR_materials_ior"), "ior", raytracer::kGlassIndex), kMaxRefractiveIndex);
    if (index > 1) material.index = index;
    material.coat = Vec3f{1, 1, 1} * square((material.index - 1) / (material.index + 1));
    const double transmission = number(extension(from, "KHR_materials_transmission"), "transmissionFactor", 0);
    if (transmission >= 0.5) {
      material.finish = Finish::kGlass;
      return material;
    }
    if (transmission > 0) builder_->ignore("transmission below a half");
    material.roughness = square(clamped(number(metallic, "roughnessFactor", 1)));
    material.metalness = clamped(number(metallic, "metallicFactor", 1));
    material.finish_texture = texture(member(metallic, "metallicRoughnessTexture"));
    return material;
  }

  std::optional<raytracer::Texture> picture_of(const Json& index) {
    const Json& image = document_->item("images", index);
    const bool is_file = image.contains("uri") && !image["uri"].get_ref<const std::string&>().starts_with("data:");
    return builder_->texture_of(is_file ? text(image, "uri") : fmt::format("image {}", whole_number(index)), [&] {
      return decode_picture(image.contains("uri") ? document_->bytes_at(text(image, "uri"))
                                                  : document_->view(image.at("bufferView")));
    });
  }

  /// `use` is a material's reference to a texture, or null.
  int texture(const Json& use) {
    constexpr std::size_t kNearest = 9728;
    if (use.is_null()) return kNoTexture;
    const Json& described = document_->item("textures", use.at("index"));
    const Json& webp = extension(described, "EXT_texture_webp");
    const Json& source = member(webp.is_null() ? described : webp, "source");
    std::optional<raytracer::Texture> texture = source.is_null() ? std::nullopt : picture_of(source);
    if (!texture) return kNoTexture;

    const Json& transform = extension(use, "KHR_texture_transform");
    const std::size_t set = whole_number(transform.contains("texCoord") ? transform : use, "texCoord");
    if (std::ranges::count(uv_sets_, set) == 0) {
      if (uv_sets_.size() == raytracer::kUvSets) {
        builder_->ignore("textures on a material's third set of UVs");
        return kNoTexture;
      }
      uv_sets_.push_back(set);
    }
    texture->uses_second_uv = set != uv_sets_.front();
    texture->transform = transform_of(transform);
    if (described.contains("sampler")) {
      const Json& sampler = document_->item("samplers", described["sampler"]);
      texture->across = wrap_of(sampler, "wrapS");
      texture->down = wrap_of(sampler, "wrapT");
      texture->is_nearest = whole_number(sampler, "magFilter") == kNearest;
    }
    return builder_->add_texture(*texture);
  }

  Document* document_;
  SceneBuilder* builder_;
  std::vector<std::size_t> uv_sets_;
};

}  // namespace

AddedMaterial add_material(Document& document, const Json& material, SceneBuilder& builder) {
  return MaterialReader(document, builder).add(material);
}

}  // namespace kernelscope::gltf
