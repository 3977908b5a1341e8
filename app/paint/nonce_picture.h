#pragma once

#include "app/paint/chart.h"
#include "kernels/nonce/search.h"

namespace kernelscope::nonce {

/// A search's cells, row after row, colored by the leading zero bits of their lowest hashes.
struct Map {
  static constexpr int kShadesOfZeros = 12;

  chart::Rect rect;
  Size grid;
  int min_zeros;  // the number of zero bits that gets the darkest color

  [[nodiscard]] KS_HOST_DEVICE Vec3f color_of(int zeros) const {
    return heat(static_cast<float>(zeros - min_zeros) / (kShadesOfZeros - 1));
  }
};

void paint(const Search& search, const Map& map, ImageView<Rgba8> image);

}  // namespace kernelscope::nonce
