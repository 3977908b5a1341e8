// The picture for a file that shows nothing itself: a plot or a heat map of each array, with its name and range.
#pragma once

#include "app/core/canvas.h"
#include "app/core/frame.h"
#include "app/live/shown_arrays.h"
#include "app/paint/overlay.h"

namespace kernelscope::live {

class ArrayView {
 public:
  /// Call it during a step, after the frame's launches.
  void draw(const Frame& frame, const Program& program, Canvas& canvas);
  /// Keeps the last picture on the canvas during a step that draws no new one.
  void keep(Canvas& canvas) const;

 private:
  void draw_maps(std::span<const ShownArray> maps, chart::Rect bounds);
  void draw_map(const ShownArray& array, chart::Rect rect);
  void draw_plot(const ShownArray& array, chart::Rect bounds);
  void draw_single(const ShownArray& array, chart::Rect bounds);
  /// Writes the title above `rect`, and returns the array's summary.
  chart::Summary title_and_summarise(const ShownArray& array, chart::Rect rect, Size cells);

  Device device_ = Device::cpu();
  ImageView<Rgba8> image_;  // its pixels are valid only during draw()
  chart::ArrayPainter painter_;
  Overlay overlay_;
};

}  // namespace kernelscope::live
