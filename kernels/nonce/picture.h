#pragma once

#include "kernels/chart/chart.h"
#include "kernels/nonce/search.h"

namespace kernelscope::nonce {

/// A search's cells, row after row, coloured by the leading zero bits of their lowest hashes.
struct Map {
  static constexpr int kShadesOfZeros = 12;

  chart::Rect rect;
  Size grid;
  int fewest_zeros;  // which the darkest colour stands for

  [[nodiscard]] KS_HOST_DEVICE Vec3f color_of(int zeros) const {
    return chart::heat(static_cast<float>(zeros - fewest_zeros) / (kShadesOfZeros - 1));
  }
};

void paint(const Search& search, const Map& map, ImageView<Rgba8> image);

}  // namespace kernelscope::nonce
