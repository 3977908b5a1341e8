#include "app/paint/reduce_picture.h"

#include "app/paint/paint.h"

namespace kernelscope::reduce {
namespace {

struct PlotValue {
  Values values;
  std::size_t samples;
  std::size_t done;
  double low;
  double high;
  chart::Rect plot;
  int side;
  chart::Light light;

  KS_HOST_DEVICE void operator()(std::size_t sample) const {
    const std::size_t index = sample * values.count / samples;
    const auto fraction = static_cast<float>(high > low ? (values.rounded(index) - low) / (high - low) : 0.5);
    if (!std::isfinite(fraction)) return;
    const float across = (static_cast<float>(sample) + 0.5F) / static_cast<float>(samples);
    light.add(plot.at(across, 0.96F - (0.92F * fraction)), side, index < done ? 0.7F : 0.06F, clamp01(fraction));
  }
};

}  // namespace

void paint(Device device, Values values, std::size_t done, double low, double high, chart::Rect plot,
           chart::Light light, ImageView<Rgba8> image) {
  constexpr std::size_t kFew = 2048;
  constexpr float kWidthForDot = 1300;  // a wider plot spreads the dots thinner, so they grow
  constexpr int kMaxGrowth = 6;         // a dot costs its area, and zooming makes a plot millions of pixels wide
  const std::size_t samples = std::min(values.count, kMaxPlotted);
  const int side = (samples < kFew ? 3 : 1) * std::min(1 + static_cast<int>(plot.width / kWidthForDot), kMaxGrowth);
  for_each(device, "reduce dots", samples, PlotValue{values, samples, done, low, high, plot, side, light});
  chart::paint(device, "reduce plot", image, chart::LightOnPlot{light, plot});
}

}  // namespace kernelscope::reduce
