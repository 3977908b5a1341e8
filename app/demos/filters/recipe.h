// A filter at particular settings: all that showing, checking and timing it need to know.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "kernels/filter/filter_job.h"

namespace kernelscope {

template <typename Pixel>
struct Recipe {
  std::vector<double> settings;  // equal settings give equal results
  int passes = 1;
  /// One pass.
  std::function<void(const FilterJob<Pixel>&)> apply;
  /// One pass, from an image on the host; a grey filter gives only the first level.
  std::function<std::array<double, 4>(ImageView<const Rgba8>, Position)> reference;
  double tolerance = 0;    // in levels, against the unrounded reference
  double pixels_read = 1;  // by the reference, for each pixel
  double tuned_cost = 1;   // of a pixel, roughly, beside that at other settings
  double simple_cost = 1;
};

}  // namespace kernelscope
