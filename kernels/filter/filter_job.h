// What every image filter is given. Beyond an edge the border pixel repeats, and results round to nearest.
//
// Each filter has two forms. The one for Rgba8 or Grey8 is the fast one, and takes no notice of transparency. The
// general one, for Rgba16, takes levels of 8 or 16 bits, and never lets the color of a fully transparent pixel affect
// a visible one. A filter's parameters mean the same at both bit depths.
#pragma once

#include <cstddef>

#include "kernels/runtime/device.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// A band of rows starts on a multiple of this, and ends on one or at the bottom of the image.
inline constexpr int kBandRows = 8;

/// Filters a band of rows, so that a slow device can spread an image over several frames.
/// The images have one size, are on `device`, and do not overlap.
template <typename Pixel>
struct FilterJob {
  Device device;
  Kernel kernel;
  ImageView<const Pixel> in;
  ImageView<Pixel> out;
  int first_row = 0;
  int end_row = in.height;
  int white = sizeof(Pixel) == sizeof(Rgba16) ? kWhite16 : kWhite8;  // the level of white, and of opaque

  [[nodiscard]] KS_HOST_DEVICE int rows() const { return end_row - first_row; }
  [[nodiscard]] std::size_t pixel_count() const { return Size{in.width, rows()}.area(); }
  /// The position in the image of the band's pixel number `index`.
  [[nodiscard]] KS_HOST_DEVICE Position position(std::size_t index) const {
    const Position in_band = position_of(index, in.width);
    return {in_band.x, first_row + in_band.y};
  }
};

/// What the references read: an image on the host, whose levels run from 0 to `white`.
struct ReferenceImage : ImageView<const Rgba16> {
  int white = kWhite8;
};

}  // namespace kernelscope
