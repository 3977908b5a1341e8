#include "app/paint/sort_picture.h"

#include "app/paint/paint.h"

namespace kernelscope::sort {
namespace {

constexpr int kMaxSamples = 1 << 15;
constexpr int kGhosts = 3;

template <typename Key>
struct SamplePair {
  std::span<const Pair<Key>> written;
  std::span<const float> shades;
  std::span<float> row;

  KS_HOST_DEVICE void operator()(std::size_t sample) const {
    const std::size_t place = sample * shades.size() / row.size();
    if (place < written.size() && written[place].value < shades.size()) row[sample] = shades[written[place].value];
  }
};

struct Rows {
  const float* shades;
  int samples;
  int bands;

  [[nodiscard]] KS_HOST_DEVICE float at(int band, int sample) const { return shades[(band * samples) + sample]; }
};

struct PlotSample {
  Rows rows;
  chart::Rect plot;
  chart::Light light;
  int side;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int sample = static_cast<int>(index);
    int band = rows.bands - 1;
    while (band > 0 && std::isnan(rows.at(band, sample))) --band;
    const float across = (static_cast<float>(sample) + 0.5F) / static_cast<float>(rows.samples);
    // Earlier passes are drawn too, and the older they are, the fainter.
    float weight = 1.2F;
    for (int age = 0; age <= std::min(band, int{kGhosts}); ++age, weight /= age == 1 ? 24 : 2) {
      const float shade = rows.at(band - age, sample);
      light.add(plot.at(across, 0.98F - (0.96F * shade)), side, weight, shade);
    }
  }
};

struct BandColor {
  Rows rows;
  chart::Rect bands;
  chart::LightOnPlot elsewhere;

  KS_HOST_DEVICE Vec3f operator()(chart::Point pixel) const {
    constexpr float kFilled = 0.86F;  // of a band's height
    if (!bands.holds(pixel)) return elsewhere(pixel);
    const auto [across, down] = bands.fractions_at(pixel);
    const int band = chart::part_at(down, rows.bands);
    if ((down * static_cast<float>(rows.bands)) - static_cast<float>(band) > kFilled) return chart::paper();
    const float shade = rows.samples > 0 ? rows.at(band, chart::part_at(across, rows.samples)) : NAN;
    return std::isnan(shade) ? chart::plot_paper() : chart::spectrum(shade) * 0.88F;
  }
};

}  // namespace

History::History(Device device, std::span<const float> shades, int passes)
    : shades_(device, shades),
      samples_(std::min(static_cast<int>(shades.size()), kMaxSamples)),
      bands_(passes + 1),
      rows_(device, static_cast<std::size_t>(samples_) * bands_) {
  rows_.fill_with_byte(0xFF);
}

template <typename Key>
void History::record(const Sorter<Key>& sorter) {
  const bool is_in_pass = !sorter.merged().empty();
  const std::size_t band = sorter.passes_done() + is_in_pass;
  for_each(rows_.device(), "sort sample", samples_,
           SamplePair<Key>{is_in_pass ? sorter.merged() : sorter.pairs(), shades_.span(),
                           rows_.span().subspan(band * samples_, samples_)});
}

template void History::record(const Sorter<std::uint32_t>&);
template void History::record(const Sorter<std::uint64_t>&);

void History::paint(chart::Rect plot, chart::Rect bands, ImageView<Rgba8> image) {
  constexpr float kMaxDotSide = 9;
  const Device device = rows_.device();
  const Rows rows{rows_.data(), samples_, bands_};
  const chart::Light light = chart::cleared_light(device, image.size(), light_);
  const float spacing = std::sqrt(plot.width * plot.height / static_cast<float>(std::max(samples_, 1)));
  const auto side = static_cast<int>(std::clamp(spacing / 4, 1.0F, kMaxDotSide));
  for_each(device, "sort dots", samples_, PlotSample{rows, plot, light, side});
  chart::paint(device, "sort bands", image, BandColor{rows, bands, {light, plot}});
}

}  // namespace kernelscope::sort
