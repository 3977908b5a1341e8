// Tables of numbers under a header, as programs and spreadsheets save them.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// Takes commas, semicolons or tabs, quoted cells, decimal commas, a byte order mark and any line ending. Skips blank
/// rows, # comments and titles above the header. A bad or ambiguous cell is an InputError with its line and column.
Table decode_csv(std::string_view text);
/// With the fewest digits that read back exactly.
std::string encode_csv(const Table& table);

}  // namespace kernelscope
