// The built-in picture: balloons over a mountain lake at sunset. It has what filters are judged on, namely smooth
// gradients, sharp edges, fine texture and strong colors.
#pragma once

#include <vector>

#include "kernels/runtime/image.h"

namespace kernelscope {

inline constexpr Size kLandscapeSize{1280, 800};

/// Without padding. It is painted at the first call.
const std::vector<Rgba8>& landscape();

}  // namespace kernelscope
