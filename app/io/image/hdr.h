// Radiance's picture of linear light, as an array shaped [H, W, 3] with the top row first.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

inline constexpr std::string_view kHdrSignature = "#?";

bool fits_hdr(const Array& array);
/// The values as stored: like most programs, it ignores EXPOSURE. stb would never return from a truncated file.
Array decode_hdr(std::string_view bytes);
/// Negative values become 0. NaN and infinity throw std::runtime_error, so that storing cannot hide them.
std::string encode_hdr(const Array& array);

}  // namespace kernelscope
