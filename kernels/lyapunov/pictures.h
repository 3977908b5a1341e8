// The two views of the fractal. Order is gold, and chaos is blue.
#pragma once

#include "kernels/lyapunov/lyapunov.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope::lyapunov {

/// `layers` are the lowest of a cube of exponents, which fills -1 to 1 with A along x, B against z and C up.
/// It is solid below the exponent `surface`, and chaos glows.
void paint_volume(Device device, Field layers, float surface, const Pinhole& view, ImageView<Rgba8> image);

/// `exponents` has one for each pixel. The picture lies between -0.5 and 0.5 of `view` at depth 1.
void paint_slice(Device device, const float* exponents, const Pinhole& view, ImageView<Rgba8> image);

/// As paint_slice() shows it.
Rgba8 slice_color(float exponent);

}  // namespace kernelscope::lyapunov
