// Binary PLY and OBJ, with shared vertices and normals. Only PLY keeps colors.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

bool is_mesh_extension(std::string_view extension);
std::string encode_mesh(const Mesh& mesh, std::string_view extension);
/// The triangles, in order, with no colors.
Mesh decode_mesh(std::string_view bytes, std::string_view extension);

}  // namespace kernelscope
