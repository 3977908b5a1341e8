// From radiance to display values.
#include <cmath>

#include "kernels/raytracer/film.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::raytracer {
namespace {

/// Narkowicz's fit of the ACES film curve, then a gamma of 2, which costs the CPU far less than a power.
KS_HOST_DEVICE std::uint8_t tone_map(float light) {
  constexpr float kWhite = 16;  // beyond where the curve reaches 1
  constexpr float kLevels = 255;
  const float x = lesser(greater(light, 0), kWhite);
  const float toned = x * ((2.51F * x) + 0.03F) / ((x * ((2.43F * x) + 0.59F)) + 0.14F);
  return static_cast<std::uint8_t>(lesser((std::sqrt(toned) * kLevels) + 0.5F, kLevels));
}

struct DevelopPixel {
  const Vec4f* film;
  ImageView<Rgba8> image;
  int phases;  // that have a sample
  float gain;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr std::uint8_t kOpaque = 255;
    const auto narrow = static_cast<unsigned>(index);  // for a cheaper division
    const Pixel pixel{static_cast<int>(narrow % image.width), static_cast<int>(narrow / image.width)};
    const Pixel source = phases == kPhases ? pixel : placeholder_for(pixel, phases);
    const Vec3f light = film[Size{image.width, source.y}.area() + source.x].xyz() * gain;
    image.at(pixel.x, pixel.y) = {tone_map(light.x), tone_map(light.y), tone_map(light.z), kOpaque};
  }
};

}  // namespace

void Film::develop(float stops, ImageView<Rgba8> image) const {
  const int phases = slices_ < kPhases ? static_cast<int>(slices_) : kPhases;
  for_each(pixels_.device(), "develop", size_.area(), DevelopPixel{pixels_.data(), image, phases, std::exp2(stops)});
}

}  // namespace kernelscope::raytracer
