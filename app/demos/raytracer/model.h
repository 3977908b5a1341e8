// A user's file, ready to trace and framed.
#pragma once

#include <filesystem>
#include <memory>

#include "kernels/raytracer/built_in_scenes.h"

namespace kernelscope::raytracer {

struct Model {
  BuiltScene built;
  Staging staging;
  Vec3d origin;  // of the scene, in the file's coordinates
  bool has_default_sky = false;
  std::size_t degenerate_triangles = 0;
};

/// The last model that was read may serve again, while someone holds it and its file has not changed. Its materials'
/// files may have.
enum class Reuse : std::uint8_t { kIfHeld, kNever };

/// Tells the user its warnings. Any thread may call it.
std::shared_ptr<const Model> load_model(const std::filesystem::path& path, Reuse reuse);

}  // namespace kernelscope::raytracer
