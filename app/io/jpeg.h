// JPEG: baseline or progressive; grey, colour or CMYK; turned upright.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

Picture decode_jpeg(std::string_view bytes);
/// Drops alpha.
std::string encode_jpeg(const Picture& picture);

}  // namespace kernelscope
