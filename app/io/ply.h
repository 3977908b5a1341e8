// Makes a PLY file safe for Assimp 5.2, which hangs on, aborts on or misreads some.
#pragma once

#include <string>
#include <string_view>

namespace kernelscope {

/// Text loses its blank rows and indents, and gets lower-case keywords; binary stays as it is. Throws InputError.
std::string tidy_ply(std::string_view bytes);

}  // namespace kernelscope
