#pragma once

#include <string_view>
#include <vector>

namespace kernelscope {

/// A shader, font or source that the build put into the program, by its file name. Throws if there is none.
std::string_view embedded_file(std::string_view name);

/// The names that start with `prefix`. A kernel's source is named by its path, such as "kernels/sine/sine.cu".
std::vector<std::string_view> embedded_names(std::string_view prefix);

}  // namespace kernelscope
