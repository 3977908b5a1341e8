// Models for the ray tracer, through Assimp.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/raytracer/scene.h"

namespace kernelscope {

struct SceneFile {
  raytracer::Scene scene;  // at least one triangle, and no sky
  std::size_t degenerate_triangles = 0;
  std::vector<std::string> warnings{};
};

bool is_scene_extension(std::string_view extension);
/// OBJ, glTF, GLB, PLY or STL, in the file's own coordinates. Throws InputError.
SceneFile read_scene(const std::filesystem::path& path);

}  // namespace kernelscope
