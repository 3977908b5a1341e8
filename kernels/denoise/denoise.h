// Denoising by a weighted mean m of the 7×7 window, with weights exp(-D / strength² - d² / 49): d is a neighbour's
// distance in pixels, and D measures how different it looks, with colors from 0 to 1. The result is m + q (pixel - m),
// where q is `blend` in a smooth area and 1 - `blend` elsewhere. Alpha is kept.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/filter/filter_job.h"

namespace kernelscope {

struct Denoising {
  enum class Method : std::uint8_t {
    kKnn,      // D is the squared difference of the two pixels
    kNlm,      // D is the sum of that over the 7×7 patches around them
    kNlmFast,  // each 8×8 tile uses the kNlm weights of its pixel (3, 3)
  };

  Method method = Method::kNlm;
  double strength = 1.45;  // 0.02 to 10
  double blend = 0.2;
};

void denoise(const FilterJob<Rgba8>& job, const Denoising& denoising);
/// Also multiplies each weight by the neighbour's alpha. A fully transparent pixel adds nothing to any D, and stays as
/// it is.
void denoise(const FilterJob<Rgba16>& job, const Denoising& denoising);

/// Not rounded.
std::array<double, 4> reference_denoised(ReferenceImage image, const Denoising& denoising, Position at);

}  // namespace kernelscope
