// A user's file, ready to trace and framed.
#pragma once

#include <filesystem>
#include <memory>

#include "kernels/raytracer/built_in_scenes.h"

namespace kernelscope::raytracer {

struct Model {
  BuiltScene built;
  Staging staging;
  std::size_t degenerate_triangles = 0;
};

/// Tells the user its warnings. While someone holds the model, and its file has not changed, it is not read again.
/// Any thread may call it.
std::shared_ptr<const Model> load_model(const std::filesystem::path& path);

}  // namespace kernelscope::raytracer
