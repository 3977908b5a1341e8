// The bilateral filter: the mean of the (2 radius + 1)² square, with weights exp(-d² / 2σs² - |Δ|² / 2σc²). d is a
// neighbour's distance in pixels, and Δ its difference in red, green and blue, from 0 to 1. Alpha is kept.
#pragma once

#include <array>

#include "kernels/filter/filter_job.h"

namespace kernelscope {

inline constexpr int kMaxBilateralRadius = 32;

struct Bilateral {
  int radius = 5;
  double sigma_space = 4;
  double sigma_color = 0.1;  // 0.005 or more
};

void bilateral_filter(const FilterJob<Rgba8>& job, const Bilateral& bilateral);
/// Also multiplies each weight by the neighbour's alpha. A fully transparent pixel stays as it is.
void bilateral_filter(const FilterJob<Rgba16>& job, const Bilateral& bilateral);

/// Not rounded.
std::array<double, 4> reference_bilateral(ReferenceImage image, const Bilateral& bilateral, Position at);

}  // namespace kernelscope
