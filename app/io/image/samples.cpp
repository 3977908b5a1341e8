#include "app/io/image/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope {

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw InputError(fmt::format("a picture of {}x{} has no pixels", width, height));
  if (width > kMaxPictureSide || height > kMaxPictureSide || width * height > kMaxPixels) {
    throw PastLimit(fmt::format("{}x{} is past the limit of {} pixels a side and {} megapixels", width, height,
                                kMaxPictureSide, kMaxPixels / 1'000'000));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void reserve_pixels(Picture& picture) {
  constexpr std::size_t kMaxUncheckedPixels = std::size_t{1} << 22U;
  const std::size_t area = picture.size.area();
  if (area > kMaxUncheckedPixels)
    require_free_memory(Device::cpu(), area * (sizeof(Rgba8) + (picture.is_deep ? sizeof(Rgba16) : 0)), "a picture");
  picture.pixels = vector_with_capacity<Rgba8>(area);
  if (picture.is_deep) picture.deep_pixels = vector_with_capacity<Rgba16>(area);
}

void append_samples(Picture& picture, int channels, std::span<const std::uint16_t> samples) {
  const int step = channels < 3 ? 0 : 1;
  with_pixels(picture, [&]<typename Pixel>(std::vector<Pixel>& pixels, int white) {
    using Level = decltype(Pixel::r);
    for (std::size_t first = 0; first < samples.size(); first += channels) {
      const auto level = [&](int channel) { return static_cast<Level>(samples[first + channel]); };
      pixels.push_back({level(0), level(step), level(2 * step),
                        channels % 2 == 0 ? level(channels - 1) : static_cast<Level>(white)});
    }
  });
}

void round_deep_pixels(Picture& picture) {
  if (!picture.is_deep) return;
  picture.pixels.resize(picture.deep_pixels.size());
  std::ranges::transform(picture.deep_pixels, picture.pixels.begin(),
                         [](Rgba16 deep) { return rounded_to_8_bits(deep); });
}

void pack_row(const Picture& picture, int y, int channels, std::endian order, std::vector<std::uint8_t>& bytes) {
  const auto pack = [&]<typename Pixel>(const std::vector<Pixel>& pixels) {
    constexpr std::size_t kBytes = sizeof(Pixel::r);
    const std::span row = std::span(pixels).subspan(Size{picture.size.width, y}.area(), picture.size.width);
    bytes.resize((row.size() * channels * kBytes) + sizeof(Pixel));
    // Whole pixels are copied, and the next one writes over what was too much.
    for (std::uint8_t* to = bytes.data(); Pixel pixel : row) {
      if (channels < 3) pixel = {grey_of(pixel), pixel.a, 0, 0};
      std::memcpy(to, &pixel, sizeof pixel);
      to += channels * kBytes;
    }
    bytes.resize(bytes.size() - sizeof(Pixel));
  };
  picture.is_deep ? pack(picture.deep_pixels) : pack(picture.pixels);
  if (!picture.is_deep || order == std::endian::native) return;
  for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
}

bool looks_grey(const Picture& picture) {
  return std::ranges::all_of(picture.pixels, [](Rgba8 pixel) { return pixel.r == pixel.g && pixel.g == pixel.b; });
}

bool has_transparency(const Picture& picture) {
  bool found = false;
  with_pixels(picture, [&](const auto& pixels, int white) {
    found = picture.has_alpha && std::ranges::any_of(pixels, [white](auto pixel) { return pixel.a != white; });
  });
  return found;
}

void flatten(Picture& picture) {
  with_pixels(picture, []<typename Pixel>(std::vector<Pixel>& pixels, std::uint32_t white) {
    for (Pixel& pixel : pixels) {
      for (auto* level : {&pixel.r, &pixel.g, &pixel.b, &pixel.a}) {
        const std::uint32_t darkness = level == &pixel.a ? 0 : (white - *level) * pixel.a;
        *level = static_cast<decltype(Pixel::r)>(white - ((darkness + (white / 2)) / white));
      }
    }
  });
  picture.has_alpha = false;
  round_deep_pixels(picture);
}

}  // namespace kernelscope
