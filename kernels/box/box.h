// The box blur: each channel, alpha too, becomes the mean of the (2 radius + 1)² square around the pixel.
#pragma once

#include <array>

#include "kernels/filter/filter_job.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

inline constexpr int kMaxBoxRadius = 512;

/// Red, green, blue and alpha.
using ChannelSums = Vec4<unsigned>;

/// `scratch` is enlarged as needed.
void box_blur(const FilterJob<Rgba8>& job, int radius, Buffer<ChannelSums>& scratch);

/// Red, green and blue, each times alpha; and alpha.
using WeightedSums = Vec4<std::uint64_t>;

/// Weights each color by its alpha. Where the whole square is transparent, the color is black.
void box_blur(const FilterJob<Rgba16>& job, int radius, Buffer<WeightedSums>& scratch);

/// Not rounded.
std::array<double, 4> reference_box_mean(ReferenceImage image, int radius, Position at);

}  // namespace kernelscope
