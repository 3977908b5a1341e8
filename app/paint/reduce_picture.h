#pragma once

#include "app/paint/chart.h"
#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

inline constexpr std::size_t kMaxPlotted = 1 << 15;

/// Plots an even sample of `values`, from `low` at the bottom to `high`; the first `done` are bright.
void paint(Device device, Values values, std::size_t done, double low, double high, chart::Rect plot,
           chart::Light light, ImageView<Rgba8> image);

}  // namespace kernelscope::reduce
