#include "app/demos/filters/checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/canvas.h"

namespace kernelscope {
namespace {

constexpr double kMaxCheckedReads = 6e7;
constexpr double kMaxSamples = 100'000;

std::array<double, 1> levels_of(Grey8 pixel) { return {static_cast<double>(pixel)}; }
std::array<double, 4> levels_of(const auto& pixel) {
  return {1.0 * pixel.r, 1.0 * pixel.g, 1.0 * pixel.b, 1.0 * pixel.a};
}

template <typename Pixel>
void check_pass(const std::string& name, const FilterSpec<Pixel>& spec, const HostCopy& input,
                std::span<const Pixel> result, Checks& checks) {
  const ReferenceImage image = input.view();
  const auto width = static_cast<std::size_t>(image.width);
  const double budget = std::min(kMaxCheckedReads / spec.pixels_read / spec.passes, kMaxSamples);
  const ExpectedPixels expected_at = spec.reference(image);
  Comparison comparison{.shape = {result.size() / width, width, levels_of(Pixel()).size()},
                        .is_picture = image.white == kWhite8};
  for (const std::size_t i : checks.pick(result.size(), static_cast<std::size_t>(budget))) {
    const auto actual = levels_of(result[i]);
    const std::array<double, 4> expected = expected_at(position_of(i, image.width));
    comparison.begin_element(i);
    for (std::size_t channel = 0; channel < actual.size(); ++channel) {
      // A blurred color is divided by alpha, so its error grows as the pixel becomes more transparent and less visible.
      const double visible = spec.blurs_alpha && channel < 3 ? expected[3] / image.white : 1;
      comparison.add(visible * actual[channel], visible * expected.at(channel));
    }
  }
  checks.compare(name, std::move(comparison), spec.tolerance);
}

}  // namespace

template <typename Pixel>
void check_filter(const FilterSpec<Pixel>& spec, Kernel kernel, const FilterInput<Pixel>& input,
                  std::span<const Pixel> result, Checks& checks) {
  Image<typename FilterInput<Pixel>::Color> latest;
  const auto* before = &input.color();
  if constexpr (!FilterInput<Pixel>::kIsGrey) {
    for (int pass = 1; pass < spec.passes; ++pass) {
      Image<Pixel> after(input.device(), before->size());
      FilterJob<Pixel> job = input.job(kernel, after.view());
      job.in = before->read_only();
      spec.apply(job);
      check_pass<Pixel>(fmt::format("pass {}", pass), spec, {*before, input.white()}, after.download(), checks);
      latest = std::move(after);
      before = &latest;
    }
  }
  check_pass("pixels", spec, {*before, input.white()}, result, checks);
}

void check_fast_alpha(const FilterSpec<Rgba8>& spec, Kernel kernel, const FilterInput<Rgba8>& input, Checks& checks) {
  const Size size = input.pixels().size();
  Image<Rgba8> out(input.device(), size);
  out.buffer().fill_with_byte(kPixelPoison);
  spec.apply(input.job(kernel, out.view()));
  const HostCopy before = input.on_host();
  const ExpectedPixels expected_at = spec.reference(before.view());
  Comparison alphas{.shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width)}};
  for (const Rgba8 pixel : out.download())
    alphas.add(pixel.a, expected_at(position_of(alphas.actual.size(), size.width))[3]);
  checks.compare("alpha", std::move(alphas), spec.tolerance);
}

template void check_filter(const FilterSpec<Grey8>&, Kernel, const FilterInput<Grey8>&, std::span<const Grey8>,
                           Checks&);
template void check_filter(const FilterSpec<Rgba8>&, Kernel, const FilterInput<Rgba8>&, std::span<const Rgba8>,
                           Checks&);
template void check_filter(const FilterSpec<Rgba16>&, Kernel, const FilterInput<Rgba16>&, std::span<const Rgba16>,
                           Checks&);

}  // namespace kernelscope
