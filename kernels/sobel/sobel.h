// Sobel's edge detector: min(255, scale (|Gx| + |Gy|)), with results below the cutoff made 0.
#pragma once

#include "kernels/filter/filter_job.h"

namespace kernelscope {

struct Sobel {
  double scale = 1;  // 0 to 255
  int cutoff = 0;
};

void detect_edges(const FilterJob<Grey8>& job, const Sobel& sobel);

/// Of a colour image on the host, which it makes grey itself.
double reference_edge(ImageView<const Rgba8> image, const Sobel& sobel, Position at);

}  // namespace kernelscope
