// glTF 2.0, as JSON or as GLB.
#pragma once

#include "app/io/mesh/scene_builder.h"

namespace kernelscope {

/// Adds the default scene, in the pose that its nodes have with no animation. Throws InputError.
void add_gltf(std::string_view bytes, const std::filesystem::path& path, SceneBuilder& builder);

}  // namespace kernelscope
