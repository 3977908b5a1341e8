// Assimp 5.2 picks an OBJ or MTL statement by its first letters, so it silently misreads indents, comments, titles and
// other letter cases. These keep the statements that are used, one a line, spelt as it expects. They throw InputError.
#pragma once

#include <string>
#include <string_view>

namespace kernelscope {

std::string tidy_obj(std::string_view bytes);
/// The same, but it names no MTL file.
std::string tidy_obj_shapes(std::string_view bytes);
std::string tidy_mtl(std::string_view bytes);

}  // namespace kernelscope
