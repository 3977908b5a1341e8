// The arithmetic that the bilateral kernels share.
#pragma once

#include <numbers>

#include "kernels/bilateral/bilateral.h"
#include "kernels/filter/color.h"

namespace kernelscope {

/// A neighbour's weight is 2 raised to the sum of two terms: one for its distance in the image, and one for its
/// difference in color. Base 2 is used because the GPU has an instruction for it.
struct Falloff {
  Falloff(const Bilateral& bilateral, int white)
      : radius(bilateral.radius),
        per_offset(per_square(bilateral.sigma_space)),
        per_distance(per_square(white * bilateral.sigma_color)) {}

  [[nodiscard]] KS_HOST_DEVICE float nearness(int dx, int dy) const {
    return static_cast<float>((dx * dx) + (dy * dy)) * per_offset;
  }

  int radius;
  float per_offset;    // in squared pixels
  float per_distance;  // in squared levels

 private:
  static float per_square(double sigma) { return static_cast<float>(-std::numbers::log2e / (2 * sigma * sigma)); }
};

template <typename Pixel>
void bilateral_on_cpu(const FilterJob<Pixel>& job, const Falloff& falloff);
void bilateral_tuned(const FilterJob<Rgba8>& job, const Falloff& falloff);

}  // namespace kernelscope
