// Models for the ray tracer, through Assimp.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <array>
#include "kernels/raytracer/scene.h"

namespace kernelscope {

struct SceneFile {
  raytracer::Scene scene;  // at least one triangle, and no sky
  std::size_t degenerate_triangles = 0;
  std::vector<std::string> warnings{};
};

inline constexpr std::array kSceneExtensions{".obj", ".gltf", ".glb", ".ply", ".stl"};

/// OBJ, glTF, GLB, PLY or STL, in the file's own coordinates. Throws InputError.
SceneFile read_scene(const std::filesystem::path& path);

}  // namespace kernelscope
