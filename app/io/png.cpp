#include "app/io/png.h"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <new>
#include <utility>

#include <zlib.h>
#include "app/io/byte_reader.h"
#include "app/io/exif.h"
#include "app/io/samples.h"
#include "app/io/stb.h"

namespace kernelscope {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kChunkTypeBytes = 4;
/// stb counts bytes in an int.
constexpr std::size_t kMostSamples = std::size_t{1} << 30;
constexpr int kPaethFilter = 4;
constexpr int kQuickestCompression = 5;

std::uint64_t crc_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void require_few_enough_samples(Size size, int channels) {
  if (size.area() * channels <= kMostSamples) return;
  throw PastLimit(fmt::format("{}x{} in {} channels is past the limit of {} megapixels for such a PNG; use PPM or BMP",
                              size.width, size.height, channels, kMostSamples / channels / 1'000'000));
}

void check_header(ByteReader header) {
  constexpr int kPaletteBit = 1;
  constexpr int kColourBit = 2;
  constexpr int kAlphaBit = 4;
  const std::uint32_t width = header.big(4);
  const Size size = checked_size(width, header.big(4));
  header.take(1);  // The bit depth.
  const int kind = header.byte();
  require_few_enough_samples(size, channel_count((kind & kColourBit) == 0, (kind & (kAlphaBit | kPaletteBit)) != 0));
}

/// stb checks no checksum, so it would decode a damaged file. Returns the EXIF block, if there is one.
std::string check_chunks(std::string_view bytes) {
  ByteReader reader(bytes);
  reader.take(kPngSignature.size());
  std::string exif;
  for (std::string_view type; type != "IEND";) {
    const std::size_t length = reader.big(4);
    const std::string_view chunk = reader.take(kChunkTypeBytes + length);
    const std::string_view content = chunk.substr(kChunkTypeBytes);
    type = chunk.substr(0, kChunkTypeBytes);
    if (type == "CgBI") throw InputError("Apple's CgBI variant of PNG is not supported");
    if (type == "IHDR") check_header(ByteReader(content));
    if (type == "eXIf") exif = fmt::format("{}{}", "Exif\0\0"sv, content);
    const bool affects_pixels = type == "IHDR" || type == "PLTE" || type == "tRNS" || type == "IDAT";
    const std::uint32_t checksum = reader.big(4);
    if (affects_pixels && checksum != crc_of(chunk)) {
      throw InputError(fmt::format("the PNG is damaged: its {} chunk has the wrong checksum", type));
    }
  }
  return exif;
}

}  // namespace

Picture decode_png(std::string_view bytes) {
  const std::string exif = check_chunks(bytes);
  return upright(decode_with_stb(bytes, "PNG"), exif);
}

DeepPicture decode_deep_png(std::string_view bytes) {
  if (!bytes.starts_with(kPngSignature)) throw InputError("is not a PNG");
  check_chunks(bytes);
  return decode_deep_with_stb(bytes);
}

std::string encode_png(const Picture& picture) {
  const int channels = channel_count(picture.is_grey, picture.has_alpha);
  require_few_enough_samples(picture.size, channels);
  // By default stb tries five filters on each row, for a file that is hardly smaller.
  stbi_write_force_png_filter = kPaethFilter;
  stbi_write_png_compression_level = kQuickestCompression;
  std::string bytes;
  if (stbi_write_png_to_func(append_to_string, &bytes, picture.size.width, picture.size.height, channels,
                             samples_of(picture, channels).data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

}  // namespace kernelscope
