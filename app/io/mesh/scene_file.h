// Models for the ray tracer.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "kernels/raytracer/scene.h"

namespace kernelscope {

struct SceneFile {
  raytracer::Scene scene;  // at least one triangle, and no sky
  /// The scene's coordinates are the file's less this. It is 0 unless the model lies too far from 0 for floats.
  Vec3d origin;
  std::size_t degenerate_triangles = 0;
  std::vector<std::string> warnings{};
};

inline constexpr std::array kSceneExtensions{".obj", ".gltf", ".glb", ".ply", ".stl"};

/// OBJ, glTF, GLB, PLY or STL. Throws InputError.
SceneFile read_scene(const std::filesystem::path& path);

}  // namespace kernelscope
