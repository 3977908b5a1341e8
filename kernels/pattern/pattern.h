#pragma once

#include "kernels/runtime/device.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// The cheapest picture that shows where each pixel went and which frame it is:
/// red is x + frame, green is y, and blue is x xor y, each modulo 256.
void fill_pattern(Device device, unsigned frame, ImageView<Rgba8> image);

}  // namespace kernelscope
