#pragma once

#include "app/paint/chart.h"
#include "kernels/align/sweep.h"

namespace kernelscope::align {

/// The color of a score, on a scale that shows chance matches as well as the best.
KS_HOST_DEVICE inline Vec3f color_of(float score, float best) {
  constexpr float kChance = 14;
  constexpr float kChanceFraction = 0.24F;
  const float knee = std::min(best, float{kChance});
  if (best <= kChance) return heat(0.85F * score * score / (best * best));
  if (score <= knee) return heat(kChanceFraction * score * score / (knee * knee));
  return heat(kChanceFraction + ((0.76F - kChanceFraction) * std::sqrt((score - knee) / (best - knee))));
}

/// The sweep's map in `rect`, which stands for `cells`: B's length across and A's down.
void paint(Device device, const Sweep& sweep, Size cells, int best, chart::Rect rect, ImageView<Rgba8> image);

}  // namespace kernelscope::align
