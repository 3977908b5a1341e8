// MTL's and glTF's materials as the ray tracer's.
#pragma once

#include <assimp/scene.h>

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/raytracer/scene.h"

namespace kernelscope {

/// What a material says about its triangles.
struct ImportedMaterial {
  bool is_one_sided = false;
  unsigned uv_set = 0;
};

/// Adds them to `scene` in their order, with their textures. One that cannot be read is left out with a warning.
std::vector<ImportedMaterial> import_materials(const aiScene& imported, const std::filesystem::path& path,
                                               raytracer::Scene& scene, std::vector<std::string>& warnings);

}  // namespace kernelscope
