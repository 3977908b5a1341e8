// A small matrix typed as text.
#pragma once

#include <string_view>
#include <vector>

namespace kernelscope {

/// Its numbers, row after row, NaN and infinities included. Spaces, tabs, commas or semicolons separate them; brackets,
/// blank lines, # comments and a title are skipped. Throws InputError, which names the line.
std::vector<double> decode_matrix(std::string_view text);

}  // namespace kernelscope
