// Uncompressed BMP of 1 to 32 bits, from Windows or OS/2, bottom-up or top-down.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// stb reads a truncated file as black, and misplaces OS/2 palettes and the masks of 56-byte headers.
Picture decode_bmp(std::string_view bytes);
/// Grey as 8 bits with a palette, colour as 24, and anything with alpha as 32.
std::string encode_bmp(const Picture& picture);

}  // namespace kernelscope
