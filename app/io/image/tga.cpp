// TGA, through stb_image.
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <memory>

#include "app/io/byte_reader.h"
#include "app/io/image/codecs.h"
#include "app/io/image/exif.h"

namespace kernelscope {
namespace {

constexpr std::size_t kHeaderBytes = 18;

struct TgaHeader {
  explicit TgaHeader(ByteReader reader) {
    const std::size_t id_bytes = reader.byte();
    has_palette = reader.byte();
    type = reader.byte();
    reader.take(2);  // The first index of the palette.
    const std::size_t colors = reader.little(2);
    pixels_at = kHeaderBytes + id_bytes + (has_palette * colors * divide_up(reader.little(1), 8U));
    reader.take(4);  // Where the picture lies on a screen.
    width = reader.little(2);
    height = reader.little(2);
    bits = reader.byte();
    is_right_to_left = (reader.byte() & 0x10U) != 0;
  }

  std::size_t has_palette, type, pixels_at, bits;
  std::uint32_t width, height;
  bool is_right_to_left;
};

/// stb takes the pixels that a file lacks for black.
void require_all_pixels(std::string_view bytes, const TgaHeader& header, std::size_t pixels) {
  constexpr unsigned kRunLengthCoded = 8;
  constexpr unsigned kRepeats = 128;
  const auto pixel_bytes = divide_up<std::size_t>(header.bits, 8);
  ByteReader reader(bytes);
  reader.take(header.pixels_at);
  if (header.type < kRunLengthCoded) reader.require(pixels * pixel_bytes);
  for (std::size_t done = 0; header.type > kRunLengthCoded && done < pixels;) {
    const unsigned packet = reader.byte();
    const std::size_t count = (packet % kRepeats) + 1;
    reader.take(pixel_bytes * (packet >= kRepeats ? 1 : count));
    done += count;
  }
}

}  // namespace

bool looks_like_tga(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return false;
  const TgaHeader header{ByteReader(bytes)};
  return std::ranges::count(std::array{1U, 2U, 3U, 9U, 10U, 11U}, header.type) != 0 &&
         header.has_palette == (header.type % 8 == 1 ? 1U : 0U) &&
         std::ranges::count(std::array{8U, 15U, 16U, 24U, 32U}, header.bits) != 0;
}

Picture decode_tga(std::string_view bytes, Extent extent) {
  constexpr int kMirrored = 2;  // as EXIF numbers orientations
  const TgaHeader header{ByteReader(bytes)};
  Picture picture{.size = checked_size(header.width, header.height), .has_alpha = header.bits == 32};
  if (extent == Extent::kHeader) return picture;
  require_all_pixels(bytes, header, picture.size.area());
  reserve_pixels(picture);
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> samples(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(std::min<std::size_t>(bytes.size(), INT32_MAX)), &size.width, &size.height,
                            &channels, sizeof(Rgba8)),
      &stbi_image_free);
  if (!samples || size != picture.size) throw InputError("the TGA is damaged or of an unsupported kind");
  const auto* pixels = reinterpret_cast<const Rgba8*>(samples.get());
  picture.pixels.assign(pixels, pixels + size.area());
  picture.is_grey = channels < 3;
  // Some programs fill an unused fourth byte with zeros.
  picture.has_alpha = channels % 2 == 0 && std::ranges::any_of(picture.pixels, &Rgba8::a);
  for (Rgba8& pixel : picture.pixels) pixel.a = picture.has_alpha ? pixel.a : kOpaque;
  if (header.is_right_to_left) turn_upright(picture, kMirrored);
  return picture;
}

}  // namespace kernelscope
