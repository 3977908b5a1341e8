// The calls into stb_image and stb_image_write that formats share.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// Only for bytes known to be PNG or JPEG: the other readers of stb misread some files without an error.
Picture decode_with_stb(std::string_view bytes, std::string_view format);
/// Only for a PNG whose size has been checked.
DeepPicture decode_deep_with_stb(std::string_view bytes);

/// The callback of the stbi_write functions; `text` points to a std::string.
void append_to_string(void* text, void* bytes, int count);

}  // namespace kernelscope
