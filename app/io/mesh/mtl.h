// An OBJ's materials, as the ray tracer's.
#pragma once

#include "app/io/mesh/polygon_mesh.h"
#include "app/io/mesh/scene_builder.h"

namespace kernelscope {

/// Reads the MTL files of the OBJ at `path`. Returns the scene's material for each name that `mesh` uses, or
/// kNoMaterial. Whatever cannot be read is a warning.
std::vector<int> add_mtl_materials(const PolygonMesh& mesh, const std::filesystem::path& path, SceneBuilder& builder);

}  // namespace kernelscope
