// PNG of every kind, reduced to 8 bits a channel. It may hold at most 2³⁰ samples.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

Picture decode_png(std::string_view bytes);
/// For a 16-bit grey PNG whose samples are measurements. Throws InputError for any other kind.
DeepPicture decode_deep_png(std::string_view bytes);
std::string encode_png(const Picture& picture);

}  // namespace kernelscope
