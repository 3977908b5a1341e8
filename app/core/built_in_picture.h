#pragma once

#include "app/io/data.h"

namespace kernelscope {

/// The landscape, tiled to `size`; a smaller size gets a part with much detail.
Picture built_in_picture(Size size);

}  // namespace kernelscope
