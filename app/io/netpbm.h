// PGM and PPM, plain or raw, with comments and any maximum value.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// `bytes` start with P2, P3, P5 or P6.
Picture decode_netpbm(std::string_view bytes);
/// Both drop alpha.
std::string encode_pgm(const Picture& picture);
std::string encode_ppm(const Picture& picture);

}  // namespace kernelscope
