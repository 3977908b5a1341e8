#include "app/io/mesh/mtl.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/image/picture_file.h"
#include "app/io/mesh/statements.h"
#include "app/os/file.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;
using raytracer::Finish;
using raytracer::kNoTexture;
using raytracer::largest;
using raytracer::Material;

constexpr std::size_t kMaxMtlBytes = 256 * kMebibyte;
constexpr float kMirrorExponent = 1000;
constexpr float kMaxRefractiveIndex = 10;

/// A map statement's file and options.
struct TextureMap {
  std::string name;
  Vec3d scale{1, 1, 1};
  Vec3d offset;
  bool is_clamped = false;
  double bump_scale = 1;
  double base = 0;  // a level becomes base + gain × level
  double gain = 1;
  char channel = 0;  // that holds a single value
};

/// A material as the MTL file describes it.
struct MtlMaterial {
  fs::path file;
  std::optional<Vec3f> diffuse, emission;
  Vec3f specular;
  Vec3f filter{1, 1, 1};
  float exponent = 0;
  float index = 0;
  float opacity = 1;
  double illumination = 2;
  std::map<std::string, TextureMap> maps;  // by role: color, glow, alpha or normal
};

using Library = std::map<std::string, MtlMaterial, std::less<>>;

TextureMap read_map(Statements& line, SceneBuilder& builder) {
  TextureMap map;
  const auto up_to_three = [&](double fallback) {
    return Vec3d{line.number().value_or(fallback), line.number().value_or(fallback), line.number().value_or(fallback)};
  };
  // The last word is the file's name, whatever it starts with.
  while (line.rest().starts_with('-') && line.rest().find_first_of(" \t") != std::string_view::npos) {
    const std::string option = lower_case(line.word());
    if (option == "-s") {
      map.scale = up_to_three(1);
    } else if (option == "-o") {
      map.offset = up_to_three(0);
    } else if (option == "-clamp") {
      map.is_clamped = lower_case(line.word()) == "on";
    } else if (option == "-bm") {
      map.bump_scale = line.number().value_or(1);
    } else if (option == "-mm") {
      map.base = line.number().value_or(0);
      map.gain = line.number().value_or(1);
    } else if (option == "-imfchan") {
      map.channel = lower_case(line.word())[0];
    } else {
      builder.ignore("the texture option " + option.substr(0, kMaxExcerptLength));
      if (!line.number()) line.word();
      up_to_three(0);
    }
  }
  const std::string_view name = line.rest();
  map.name = name.size() > 1 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
  return map;
}

/// One number is a grey.
Vec3f read_color(Statements& line, float maximum = 1) {
  const std::optional<double> red = line.number();
  const std::optional<double> green = line.number();
  const std::optional<double> blue = line.number();
  if (!red || green.has_value() != blue.has_value()) line.refuse("needs three numbers with spaces between");
  return {clamped(*red, maximum), clamped(green.value_or(*red), maximum), clamped(blue.value_or(*red), maximum)};
}

void read_statement(Statements& line, MtlMaterial& material, SceneBuilder& builder) {
  static const std::map<std::string, std::string> maps{
      {"map_kd", "color"}, {"map_ke", "glow"},   {"map_emissive", "glow"}, {"map_d", "alpha"},
      {"norm", "normal"},  {"map_kn", "normal"}, {"map_bump", "normal"},   {"bump", "normal"}};
  static const std::set<std::string> unused{"map_ks", "map_ns", "map_pr", "map_pm", "map_ps", "map_refl", "refl",
                                            "disp",   "decal",  "pr",     "pm",     "ps",     "pc"};
  const std::string& keyword = line.keyword();
  if (line.rest().empty()) return;
  if (keyword == "kd") material.diffuse = read_color(line);
  if (keyword == "ks") material.specular = read_color(line);
  if (keyword == "ke") material.emission = read_color(line, kMaxEmission);
  if (keyword == "tf") material.filter = read_color(line);
  if (keyword == "ns") material.exponent = clamped(line.number().value_or(0), kMirrorExponent);
  if (keyword == "ni") material.index = clamped(line.number().value_or(0), kMaxRefractiveIndex);
  if (keyword == "d") material.opacity = clamped(line.number().value_or(1));
  if (keyword == "tr") material.opacity = 1 - clamped(line.number().value_or(0));
  if (keyword == "illum") material.illumination = line.number().value_or(2);
  if (maps.contains(keyword)) material.maps[maps.at(keyword)] = read_map(line, builder);
  if (unused.contains(keyword)) builder.ignore("the MTL's " + keyword);
}

/// Returns false, and warns, if the file cannot be used.
bool read_library(const fs::path& file, Library& library, SceneBuilder& builder) {
  try {
    library.merge(decode_file(file, kMaxMtlBytes, [&](std::string_view text) {
      Library found;
      MtlMaterial* material = nullptr;
      for (Statements line(text); line.next();) {
        if (line.keyword() == "newmtl")
          material = &found.try_emplace(std::string(line.rest()), MtlMaterial{file}).first->second;
        if (material != nullptr) read_statement(line, *material, builder);
      }
      return found;
    }));
    return true;
  } catch (const InputError& error) {
    builder.warn(fmt::format("its material file is left out: {}", error.what()));
    return false;
  }
}

/// An mtllib statement names one file, which may have spaces in its name, or several. Failing that, the MTL may have
/// been renamed together with its OBJ.
std::vector<fs::path> files_named(const std::string& names, const fs::path& obj) {
  std::error_code ignored;
  if (const fs::path whole = find_beside(obj, names); fs::exists(whole, ignored)) return {whole};
  std::vector<fs::path> files;
  for (std::string_view rest = names; !rest.empty();) {
    if (const fs::path file = find_beside(obj, std::string(take_word(rest))); fs::exists(file, ignored))
      files.push_back(file);
  }
  if (const fs::path own = fs::path(obj).replace_extension(".mtl"); files.empty() && fs::exists(own, ignored))
    return {own};
  return files;
}

Material finish_of(const MtlMaterial& from, Vec3f diffuse) {
  const double model = from.illumination;
  // With a map_d it is a cut-out, whatever d says.
  if (model == 6 || model == 7 || (from.opacity < 0.5F && !from.maps.contains("alpha"))) {
    // Programs differ on whether Tf is what passes or what is lost; glass passes most.
    return {.color = largest(from.filter) < 0.5F ? Vec3f{1, 1, 1} - from.filter : from.filter,
            .finish = Finish::kGlass,
            .index = from.index > 1 ? from.index : raytracer::kGlassIndex};
  }
  const float shine = largest(from.specular);
  const float roughness = from.exponent == kMirrorExponent ? 0 : std::sqrt(2 / (from.exponent + 2));
  if (shine == 0) return {.color = diffuse};
  if (model == 3 || model == 5 || model == 8 || largest(diffuse) == 0) {
    // Blender writes a metal's color as Kd, and leaves Ks at a half.
    return {.color = largest(diffuse) >= shine ? diffuse : from.specular,
            .finish = Finish::kMetal,
            .roughness = from.exponent == 0 ? 0 : roughness};
  }
  constexpr float kCoatAtFullShine = 0.32F;  // which gives the usual Ks of a half the usual 4%
  const float coat = kCoatAtFullShine * shine * shine * shine;
  return {.color = diffuse, .finish = Finish::kGlossy, .roughness = roughness, .coat = {coat, coat, coat}};
}

Picture load_map(const TextureMap& map, const std::string& role, const fs::path& path) {
  Picture picture = read_picture(path);
  if (role == "normal" && looks_grey(picture)) throw InputError("it is a height map, and only normal maps are used");
  const char fallback = has_transparency(picture) ? 'm' : 'l';  // the matte, or else the luminance
  const std::size_t channel = std::string_view("rgbm").find(map.channel != 0 ? map.channel : fallback);
  const auto adjusted = [&](double level) {
    return static_cast<std::uint8_t>(std::lround(clamped((255 * map.base) + (map.gain * level), 255)));
  };
  for (Rgba8& pixel : picture.pixels) {
    if (role == "alpha")
      pixel.a = std::array{pixel.r, pixel.g, pixel.b, pixel.a, grey_of(pixel)}.at(std::min<std::size_t>(channel, 4));
    if (map.base != 0 || map.gain != 1)
      pixel = {adjusted(pixel.r), adjusted(pixel.g), adjusted(pixel.b), adjusted(pixel.a)};
  }
  return picture;
}

int add_map(const MtlMaterial& from, const std::string& role, const fs::path& obj, SceneBuilder& builder) {
  if (!from.maps.contains(role)) return kNoTexture;
  const TextureMap& map = from.maps.at(role);
  // A name starts at the MTL's folder, though some programs start it at the OBJ's.
  fs::path path = find_beside(from.file, map.name);
  if (std::error_code ignored; !fs::exists(path, ignored)) path = find_beside(obj, map.name);
  const bool is_color = role == "color" || role == "glow";
  std::optional<raytracer::Texture> texture = builder.texture_of(
      map.name, [&] { return load_map(map, role, path); },
      fmt::format("{} {} {} {} {}", is_color ? "" : role, map.base, map.gain, +map.channel, path.string()));
  if (!texture) return kNoTexture;
  if (map.is_clamped) texture->across = texture->down = raytracer::Wrap::kClamp;
  // The options work on OBJ's v, which runs upwards, and the scene's runs down.
  const Vec3f scale = map.scale.as<float>();
  const Vec3f offset = map.offset.as<float>();
  texture->transform = {{scale.x, 0}, {0, scale.y}, {offset.x, 1 - scale.y - offset.y}};
  return builder.add_texture(*texture);
}

Material material_of(const MtlMaterial& from, const fs::path& obj, SceneBuilder& builder) {
  constexpr Vec3f kWhite{1, 1, 1};
  const int color_texture = add_map(from, "color", obj, builder);
  Material material = finish_of(from, from.diffuse.value_or(color_texture == kNoTexture ? kDefaultGrey : kWhite));
  material.color_texture = color_texture;
  material.glow_texture = add_map(from, "glow", obj, builder);
  material.emission = from.emission.value_or(material.glow_texture == kNoTexture ? Vec3f() : kWhite);
  material.normal_texture = add_map(from, "normal", obj, builder);
  if (material.normal_texture != kNoTexture)
    material.normal_scale = static_cast<float>(from.maps.at("normal").bump_scale);
  material.alpha_texture = add_map(from, "alpha", obj, builder);
  if (material.alpha_texture != kNoTexture) material.alpha_cutoff = raytracer::kBlended;
  return material;
}

}  // namespace

std::vector<int> add_mtl_materials(const PolygonMesh& mesh, const fs::path& path, SceneBuilder& builder) {
  Library library;
  bool has_all_files = true;
  for (const std::string& names : std::set(mesh.material_files.begin(), mesh.material_files.end())) {
    const std::vector<fs::path> files = files_named(names, path);
    if (files.empty()) builder.warn(fmt::format("its material file {:?} is missing", names));
    has_all_files = has_all_files && !files.empty();
    for (const fs::path& file : files) has_all_files = read_library(file, library, builder) && has_all_files;
  }
  std::vector<int> materials;
  std::vector<std::string> undefined;
  for (const std::string& name : mesh.material_names) {
    const auto found = library.find(name);
    if (found == library.end()) undefined.push_back(name);
    materials.push_back(found == library.end() ? kNoMaterial
                                               : builder.add_material(material_of(found->second, path, builder)));
  }
  if (has_all_files && !undefined.empty()) {
    builder.warn(fmt::format("no MTL file defines its material {:?}{}", undefined.front(),
                             undefined.size() > 1 ? fmt::format(", nor {} more", undefined.size() - 1) : ""));
  }
  return materials;
}

}  // namespace kernelscope
