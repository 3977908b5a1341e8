#include "app/demos/filters/checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace kernelscope {
namespace {

constexpr double kAffordableReads = 6e7;
constexpr double kMostSamples = 100'000;

std::array<double, 1> levels_of(Grey8 pixel) { return {static_cast<double>(pixel)}; }
std::array<double, 4> levels_of(Rgba8 pixel) { return {1.0 * pixel.r, 1.0 * pixel.g, 1.0 * pixel.b, 1.0 * pixel.a}; }

template <typename Pixel>
void check_pass(const std::string& name, const Recipe<Pixel>& recipe, const Image<Rgba8>& input,
                std::span<const Pixel> result, Checks& checks) {
  const std::vector<Rgba8> downloaded = input.buffer().download();
  const ImageView<const Rgba8> on_host{downloaded.data(), input.size().width, input.size().height};
  const auto width = static_cast<std::size_t>(on_host.width);
  const double affordable = std::min(kAffordableReads / recipe.pixels_read / recipe.passes, kMostSamples);
  const ExpectedPixels expected_at = recipe.reference(on_host);
  Comparison comparison{.shape = {result.size() / width, width, sizeof(Pixel)}, .is_picture = true};
  for (const std::size_t i : checks.pick(result.size(), static_cast<std::size_t>(affordable))) {
    const auto actual = levels_of(result[i]);
    const std::array<double, 4> expected = expected_at(position_of(i, on_host.width));
    for (std::size_t channel = 0; channel < actual.size(); ++channel)
      comparison.add(actual[channel], expected.at(channel));
  }
  checks.compare(name, std::move(comparison), recipe.tolerance);
}

}  // namespace

template <typename Pixel>
void check_filter(const Recipe<Pixel>& recipe, Kernel kernel, const FilterInput<Pixel>& input,
                  std::span<const Pixel> result, Checks& checks) {
  Image<Rgba8> latest;
  const Image<Rgba8>* before = &input.colour();
  if constexpr (std::is_same_v<Pixel, Rgba8>) {
    for (int pass = 1; pass < recipe.passes; ++pass) {
      Image<Rgba8> after(input.device(), before->size());
      recipe.apply({input.device(), kernel, before->read_only(), after.view()});
      check_pass<Rgba8>(fmt::format("pass {}", pass), recipe, *before, after.download(), checks);
      latest = std::move(after);
      before = &latest;
    }
  }
  check_pass("pixels", recipe, *before, result, checks);
}

template void check_filter(const Recipe<Grey8>&, Kernel, const FilterInput<Grey8>&, std::span<const Grey8>, Checks&);
template void check_filter(const Recipe<Rgba8>&, Kernel, const FilterInput<Rgba8>&, std::span<const Rgba8>, Checks&);

}  // namespace kernelscope
