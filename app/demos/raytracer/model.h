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

/// Whether the most recently read model may be reused. That is possible while something still holds it and its file has
/// not changed. Changes to its material files are not detected.
enum class Reuse : std::uint8_t { kIfHeld, kNever };

/// Builds its hierarchies on the thread's current device, and tells the user its warnings. Any thread may call it.
std::shared_ptr<const Model> load_model(const std::filesystem::path& path, Reuse reuse);

}  // namespace kernelscope::raytracer
