// Gathers a model's triangles, materials and textures into a scene, whatever the file's format.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "app/io/data.h"
#include "app/io/mesh/scene_file.h"

namespace kernelscope {

/// The color of a surface whose file gives it none.
inline constexpr Vec3f kDefaultGrey{0.6F, 0.6F, 0.6F};

struct Corner {
  Vec3d position;
  Vec3f normal;  // 0 for the triangle's own
  raytracer::UvSets uvs{};
  Vec4f color{1, 1, 1, 1};
  Vec4f tangent{};  // 0 to have it follow the normal map's u
};

/// Clamps a value from a file to the range from 0 to `maximum`. NaN becomes 0.
float clamped(double value, float maximum = 1);
inline constexpr float kMaxEmission = 1e12F;

/// Throws PastLimit if a scene cannot hold so many.
void check_triangle_count(double count);

class SceneBuilder {
 public:
  enum class Sides : std::uint8_t { kBoth, kFront };

  /// A material with an alpha cutoff lets rays through where it is clear.
  int add_material(const raytracer::Material& material, Sides sides = Sides::kBoth);
  int add_texture(const raytracer::Texture& texture);
  /// Calls `load` once for each name and variant. If that throws InputError, it warns and gives nothing.
  std::optional<raytracer::Texture> texture_of(const std::string& name, const std::function<Picture()>& load,
                                               const std::string& variant = "");
  /// Throws InputError for a corner that is not finite, or is too far out.
  void add_triangle(const std::array<Corner, 3>& corners, int material);

  void warn(std::string warning) { file_.warnings.push_back(std::move(warning)); }
  /// Records a feature of the file that is not used. They are all listed in one warning.
  void ignore(std::string feature) { ignored_.insert(std::move(feature)); }

  /// Throws InputError if there is no triangle.
  SceneFile finish();

 private:
  void add_attributes(const std::array<Corner, 3>& corners, const raytracer::Material& material);

  SceneFile file_;
  std::vector<std::array<Vec3d, 3>> positions_;  // of each shape, until the origin is known
  std::vector<Sides> sides_;                     // of each material
  std::map<std::pair<std::string, std::string>, std::optional<raytracer::Texture>> pictures_;
  std::set<std::string> ignored_;
};

}  // namespace kernelscope
