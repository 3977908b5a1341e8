// A filter at particular settings: all that showing, checking and timing it need to know.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "kernels/filter/filter_job.h"

namespace kernelscope {

template <typename Pixel>
using Pass = std::function<void(const FilterJob<Pixel>&)>;

/// The levels that one pass should give, unrounded.
using ExpectedPixels = std::function<std::array<double, 4>(Position)>;
using Reference = std::function<ExpectedPixels(ReferenceImage)>;

/// For a reference that prepares nothing: `pixel(image, settings, position)`.
Reference pixel_by_pixel(auto pixel, auto settings) {
  return [=](ReferenceImage image) { return [=](Position at) { return pixel(image, settings, at); }; };
}

template <typename Pixel>
struct FilterSpec {
  std::vector<double> settings;  // equal settings give equal results
  int passes = 1;
  Pass<Pixel> apply;
  Reference reference;
  double tolerance = 0;            // in levels
  double pixels_read = 1;          // by the reference, for each pixel
  bool needs_whole_image = false;  // and cannot go band by band
  Pass<Pixel> npp{};               // may be empty
  /// Instructions per pixel in the tuned GPU kernel, for filters whose speed they limit.
  double instructions = 0;

  Pass<Rgba16> apply_general{};  // for 16 bits and transparency
  double general_error = 0;      // its largest error before rounding, in 16-bit levels
  bool blurs_alpha = false;
  bool needs_opaque_input = false;  // in the fast form

  /// The same filter in its general form, for levels from 0 to `white`.
  [[nodiscard]] FilterSpec<Rgba16> general(int white) const {
    constexpr double kRounding = 0.5 + 1e-6;
    return {.settings = settings,
            .passes = passes,
            .apply = apply_general,
            .reference = reference,
            .tolerance = kRounding + (general_error * white / kWhite16),
            .pixels_read = pixels_read,
            .needs_whole_image = needs_whole_image,
            .blurs_alpha = blurs_alpha};
  }
};

}  // namespace kernelscope
