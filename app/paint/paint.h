// Include it from .cu files only.
#pragma once

#include "app/paint/chart.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::chart {

template <typename Painter>
struct PaintPixel {
  ImageView<Rgba8> image;
  Painter painter;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    image.at(x, y) = opaque(painter(Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F}));
  }
};

/// `painter` gives the color at a pixel's center.
template <typename Painter>
void paint(Device device, const char* name, ImageView<Rgba8> image, const Painter& painter) {
  for_each(device, name, image.size().area(), PaintPixel<Painter>{image, painter});
}

/// Light on the paper, and on one plot.
struct LightOnPlot {
  Light light;
  Rect plot;

  KS_HOST_DEVICE Vec3f operator()(Point pixel) const {
    return light.over(plot.holds(pixel) ? plot_paper() : paper(), pixel);
  }
};

/// Divides the range from 0 to 1 into `count` equal parts, and returns the index of the part that contains `fraction`.
KS_HOST_DEVICE inline int part_at(float fraction, int count) {
  return std::min(static_cast<int>(fraction * static_cast<float>(count)), count - 1);
}

}  // namespace kernelscope::chart
