// glTF's materials, as the ray tracer's.
#pragma once

#include "app/io/mesh/gltf_document.h"
#include "app/io/mesh/scene_builder.h"

namespace kernelscope::gltf {

struct AddedMaterial {
  int index = 0;                     // in the scene
  std::vector<std::size_t> uv_sets;  // the N of the TEXCOORD_N that each of a corner's sets comes from
};

/// `material` is null for glTF's default one.
AddedMaterial add_material(Document& document, const Json& material, SceneBuilder& builder);

}  // namespace kernelscope::gltf
