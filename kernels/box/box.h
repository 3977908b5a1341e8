// The box blur: each channel, alpha too, becomes the mean of the (2 radius + 1)² square around the pixel.
#pragma once

#include <array>

#include "kernels/filter/filter_job.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

inline constexpr int kLargestBoxRadius = 512;

/// Red, green, blue and alpha.
using ChannelSums = Vec4<unsigned>;

/// `scratch` is enlarged as needed.
void box_blur(const FilterJob<Rgba8>& job, int radius, Buffer<ChannelSums>& scratch);

/// Not rounded. `image` is on the host.
std::array<double, 4> reference_box_mean(ImageView<const Rgba8> image, int radius, Position at);

}  // namespace kernelscope
