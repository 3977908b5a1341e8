// Sobel's edge detector: min(255, scale (|Gx| + |Gy|)), with results below the cutoff made 0.
#pragma once

#include <array>

#include "kernels/filter/filter_job.h"

namespace kernelscope {

struct Sobel {
  double scale = 1;  // 0 to 255
  int cutoff = 0;
};

void detect_edges(const FilterJob<Grey8>& job, const Sobel& sobel);
/// Makes the image grey itself, and keeps alpha. A fully transparent neighbour counts as equal to the pixel.
void detect_edges(const FilterJob<Rgba16>& job, const Sobel& sobel);

std::array<double, 4> reference_edge(ReferenceImage image, const Sobel& sobel, Position at);

}  // namespace kernelscope
