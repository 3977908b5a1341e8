// A filter at particular settings: all that showing, checking and timing it need to know.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "kernels/filter/filter_job.h"

namespace kernelscope {

template <typename Pixel>
using Pass = std::function<void(const FilterJob<Pixel>&)>;

/// The levels that one pass should give, unrounded; a grey filter gives only the first.
using ExpectedPixels = std::function<std::array<double, 4>(Position)>;
/// From an image on the host.
using Reference = std::function<ExpectedPixels(ImageView<const Rgba8>)>;

/// For a reference that prepares nothing: `pixel(image, settings, position)`.
Reference pixel_by_pixel(auto pixel, auto settings) {
  return [=](ImageView<const Rgba8> image) {
    return [=](Position at) { return std::array<double, 4>{pixel(image, settings, at)}; };
  };
}

template <typename Pixel>
struct Recipe {
  std::vector<double> settings;  // equal settings give equal results
  int passes = 1;
  Pass<Pixel> apply;
  Reference reference;
  double tolerance = 0;    // in levels
  double pixels_read = 1;  // by the reference, for each pixel
  double tuned_cost = 1;   // of a pixel, roughly, beside that at other settings
  double simple_cost = 1;
  bool needs_whole_image = false;  // and cannot go band by band
  Pass<Pixel> npp{};               // may be empty
  double instructions = 0;         // for a pixel in the tuned GPU kernel, where they bound it
};

}  // namespace kernelscope
