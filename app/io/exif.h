// Turns a photo the way its camera recorded that it was held.
#pragma once

#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// `metadata` is a whole JPEG file, or a block that starts with "Exif". Without an orientation nothing changes.
Picture upright(Picture stored, std::string_view metadata);

}  // namespace kernelscope
