#pragma once

#include "app/paint/chart.h"
#include "kernels/sort/sorter.h"

namespace kernelscope::sort {

/// Evenly spaced samples of the array as each pass left it.
class History {
 public:
  History() = default;
  /// `shades` holds each key scaled to the range from 0 to 1, and is indexed by the value that is paired with the key.
  History(Device device, std::span<const float> shades, int passes);

  /// Call it at the start, and after each advance.
  template <typename Key>
  void record(const Sorter<Key>& sorter);
  /// Plots the keys against their positions in `plot`, and draws one band for the input and one for each pass in
  /// `bands`.
  void paint(chart::Rect plot, chart::Rect bands, ImageView<Rgba8> image);

 private:
  Buffer<float> shades_;
  int samples_ = 0;
  int bands_ = 0;
  Buffer<float> rows_;  // NaN where the pass has not come yet
  Buffer<unsigned long long> light_;
};

}  // namespace kernelscope::sort
