// Bodies as rows of text: mass, x, y, z, vx, vy, vz.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/nbody/body.h"

namespace kernelscope {

/// An id may come first, or a header may name the columns in any order, with others among them. Titles, comments and
/// blank rows are skipped. A bad cell is an InputError with its line and column.
/// A row that is labelled as totals is skipped too, and adds to `remarks`.
std::vector<nbody::Body> decode_body_table(std::string_view text, std::vector<std::string>& remarks);
/// The titles, comments and header that come before the first row.
std::string_view above_body_rows(std::string_view text);

}  // namespace kernelscope
