#include "app/io/samples.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/runtime/errors.h"

namespace kernelscope {

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw InputError(fmt::format("a picture of {}x{} has no pixels", width, height));
  if (width > kLongestSide || height > kLongestSide || width * height > kMostPixels) {
    throw PastLimit(fmt::format("{}x{} is past the limit of {} pixels a side and {} megapixels", width, height,
                                kLongestSide, kMostPixels / 1'000'000));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Picture picture_from_samples(Size size, int channels, std::span<const std::uint8_t> samples) {
  const bool is_grey = channels < 3;
  const bool has_alpha = channels % 2 == 0;
  Picture picture{size, std::vector<Rgba8>(size.area()), is_grey, has_alpha};
  const std::uint8_t* sample = samples.data();
  for (Rgba8& pixel : picture.pixels) {
    pixel = {sample[0], sample[is_grey ? 0 : 1], sample[is_grey ? 0 : 2], has_alpha ? sample[channels - 1] : kOpaque};
    sample += channels;
  }
  return picture;
}

std::vector<std::uint8_t> samples_of(const Picture& picture, int channels) {
  std::vector<std::uint8_t> samples(picture.pixels.size() * channels);
  std::uint8_t* sample = samples.data();
  for (const Rgba8 pixel : picture.pixels) {
    if (channels < 3) {
      *sample++ = grey_of(pixel);
    } else {
      *sample++ = pixel.r;
      *sample++ = pixel.g;
      *sample++ = pixel.b;
    }
    if (channels % 2 == 0) *sample++ = pixel.a;
  }
  return samples;
}

bool looks_grey(const Picture& picture) {
  return std::ranges::all_of(picture.pixels, [](Rgba8 pixel) { return pixel.r == pixel.g && pixel.g == pixel.b; });
}

}  // namespace kernelscope
