#include "app/paint/align_picture.h"

#include "app/paint/paint.h"

namespace kernelscope::align {
namespace {

struct PatchColor {
  ScoreMap map;
  Size cells;
  chart::Rect rect;
  float best;
  float front;  // the wavefront's row plus column; negative once the sweep is done

  KS_HOST_DEVICE Vec3f operator()(chart::Point pixel) const {
    constexpr int kMaxPatches = 3;  // along a pixel's side
    constexpr float kGlowLength = 0.03F;
    if (!rect.holds(pixel)) return chart::paper();
    const chart::Point from = rect.fractions_at(pixel);
    const chart::Point to = rect.fractions_at({pixel.x + 1, pixel.y + 1});
    const int row = chart::part_at(from.y, cells.height);
    const int column = chart::part_at(from.x, cells.width);
    const int top = row >> map.row_shift;
    const int left = column >> map.column_shift;
    const int bottom = std::clamp(chart::part_at(to.y, cells.height) >> map.row_shift, top + 1, top + kMaxPatches);
    const int right = std::clamp(chart::part_at(to.x, cells.width) >> map.column_shift, left + 1, left + kMaxPatches);
    int peak = -1;
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) peak = std::max(peak, map.peaks[(y * map.width) + x]);
    }
    if (peak < 0) return chart::plot_paper();
    const float behind = (front - static_cast<float>(row + column)) / static_cast<float>(cells.width + cells.height);
    const float glow = front < 0 ? 0 : clamp01(1 - (behind / kGlowLength));
    return mix(color_of(static_cast<float>(peak), best), Vec3f{0.5F, 1.0F, 0.85F}, 0.4F * glow * glow);
  }
};

}  // namespace

void paint(Device device, const Sweep& sweep, Size cells, int best, chart::Rect rect, ImageView<Rgba8> image) {
  const int front = sweep.is_done() ? -1 : (sweep.diagonals_done() + 1) * sweep.grid().side;
  chart::paint(
      device, "align map", image,
      PatchColor{sweep.grid().map, cells, rect, static_cast<float>(std::max(best, 1)), static_cast<float>(front)});
}

}  // namespace kernelscope::align
