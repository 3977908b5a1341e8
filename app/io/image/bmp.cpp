// BMP. stb_image lacks its run-length codes, reads a truncated file as black, and misplaces OS/2 palettes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <initializer_list>

#include "app/io/byte_reader.h"
#include "app/io/image/codecs.h"
#include "app/io/image/exif.h"

namespace kernelscope {
namespace {

constexpr std::uint32_t kFileHeaderBytes = 14;
// The size of the second header tells its version.
constexpr std::uint32_t kOs2HeaderBytes = 12;
constexpr std::uint32_t kInfoHeaderBytes = 40;
constexpr std::uint32_t kAlphaHeaderBytes = 56;
constexpr std::uint32_t kV4HeaderBytes = 108;
constexpr std::uint32_t kV5HeaderBytes = 124;
constexpr std::array<std::uint32_t, 7> kHeaderSizes{12, 40, 52, 56, 64, 108, 124};
constexpr std::array<std::uint32_t, 7> kDepths{1, 2, 4, 8, 16, 24, 32};

constexpr std::uint32_t kUncompressed = 0;
constexpr std::uint32_t kRle8 = 1;
constexpr std::uint32_t kRle4 = 2;
constexpr std::uint32_t kBitFields = 3;

struct Masks {
  std::uint32_t red, green, blue, alpha;
};
constexpr Masks kMasks555{0x7C00, 0x03E0, 0x001F, 0};
constexpr Masks kMasks888{0xFF0000, 0xFF00, 0xFF, 0};
constexpr std::uint32_t kTopByte = 0xFF000000;

struct Header {
  Size size;
  bool top_down = false;
  bool has_runs = false;
  std::uint32_t bits = 0;
  std::uint32_t pixels_at = 0;
  Masks masks{};
  std::vector<Rgba8> palette;
  std::string_view profile;
};

std::size_t row_bytes(int width, std::size_t bits) { return ((width * bits) + 31) / 32 * 4; }

std::vector<Rgba8> read_palette(ByteReader reader, std::size_t entry_bytes) {
  constexpr std::size_t kMaxEntries = 256;
  std::vector<Rgba8> palette;
  while (reader.rest().size() >= entry_bytes && palette.size() < kMaxEntries) {
    ByteReader entry(reader.take(entry_bytes));
    const std::uint8_t blue = entry.byte();
    const std::uint8_t green = entry.byte();
    palette.push_back({entry.byte(), green, blue, kOpaque});
  }
  return palette;
}

/// `bytes` start with a header of version 5.
std::string_view embedded_profile(std::string_view bytes) {
  constexpr std::size_t kColorSpaceAt = 56;
  constexpr std::size_t kProfileAt = 112;
  ByteReader header(ByteReader(bytes).take(kV5HeaderBytes).substr(kProfileAt));
  if (bytes.substr(kColorSpaceAt, 4) != "DEBM") return {};
  ByteReader reader(bytes);
  reader.take(header.little(4));
  return reader.take(header.little(4));
}

Header read_header(std::string_view bytes) {
  Header header;
  ByteReader reader(bytes);
  reader.take(kFileHeaderBytes - 4);
  header.pixels_at = reader.little(4);
  const std::uint32_t header_bytes = reader.little(4);
  if (std::ranges::count(kHeaderSizes, header_bytes) == 0 || header.pixels_at < kFileHeaderBytes + header_bytes) {
    throw InputError("the BMP's header is damaged or of an unknown version");
  }
  const bool os2 = header_bytes == kOs2HeaderBytes;
  const std::int64_t width = static_cast<std::int32_t>(reader.little(os2 ? 2 : 4));
  const std::int64_t height = static_cast<std::int32_t>(reader.little(os2 ? 2 : 4));
  header.size = checked_size(width, std::abs(height));
  header.top_down = height < 0;
  reader.take(2);  // The number of planes.
  header.bits = reader.little(2);

  const std::uint32_t compression = os2 ? kUncompressed : reader.little(4);
  const bool has_masks = compression == kBitFields && (header.bits == 16 || header.bits == 32);
  header.has_runs = (compression == kRle8 && header.bits == 8) || (compression == kRle4 && header.bits == 4);
  if ((compression != kUncompressed && !has_masks && !header.has_runs) ||
      std::ranges::count(kDepths, header.bits) == 0) {
    throw InputError(fmt::format("BMP of {} bits with compression {} is not supported", header.bits, compression));
  }
  header.masks = header.bits == 16 ? kMasks555 : kMasks888;
  if (has_masks) {
    reader.take(20);  // The byte count, two resolutions and two color counts.
    header.masks = {reader.little(4), reader.little(4), reader.little(4), 0};
    if (header_bytes >= kAlphaHeaderBytes) header.masks.alpha = reader.little(4);
  }
  if (header.bits <= 8) {
    ByteReader before_pixels(bytes.substr(0, header.pixels_at));
    before_pixels.take(kFileHeaderBytes + header_bytes);
    header.palette = read_palette(before_pixels, os2 ? 3 : 4);
  }
  if (header_bytes == kV5HeaderBytes) header.profile = embedded_profile(bytes.substr(kFileHeaderBytes));
  return header;
}

std::uint8_t channel_under(std::uint32_t mask, std::uint64_t value) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const std::uint64_t sample = (value & mask) >> shift;
  return static_cast<std::uint8_t>(mask >> shift == 0xFF ? sample : level_of(sample, mask >> shift));
}

Rgba8 pixel_in(std::string_view row, std::size_t x, const Header& header) {
  const std::size_t bit = x * header.bits;
  if (header.bits > 8) {
    const std::uint64_t value = little_endian(row.substr(bit / 8, header.bits / 8));
    const auto [red, green, blue, alpha] = header.masks;
    return {channel_under(red, value), channel_under(green, value), channel_under(blue, value),
            channel_under(alpha, value)};
  }
  const unsigned byte = static_cast<std::uint8_t>(row[bit / 8]);
  const unsigned index = (byte >> (8 - header.bits - (bit % 8))) & ((1U << header.bits) - 1);
  if (index >= header.palette.size()) throw InputError("the BMP is damaged: a color is missing from its palette");
  return header.palette[index];
}

/// A code is a count and a byte to repeat. After a count of 0 comes a command, or the number of pixels that follow as
/// they are. Pixels that the codes skip have the palette's first color.
void read_runs(ByteReader reader, const Header& header, Picture& picture) {
  enum Command : std::uint8_t { kEndOfRow, kEndOfPicture, kSkip };
  const auto [width, height] = header.size;
  const Rgba8 background = pixel_in({"\0", 1}, 0, header);
  for (std::int64_t x = 0, y = 0;;) {
    const auto put = [&](std::string_view indices, std::size_t index) {
      if (y >= height) throw InputError("the BMP is damaged: its runs go on past its last row");
      picture.pixels.resize(std::max<std::size_t>(picture.pixels.size(), (y + 1) * width), background);
      if (x < width) picture.pixels[(y * width) + x] = pixel_in(indices, index, header);  // the rest is padding
      ++x;
    };
    const std::size_t count = reader.byte();
    const std::string_view operand = reader.take(1);
    const std::size_t command = static_cast<std::uint8_t>(operand.front());
    for (std::size_t i = 0; i < count; ++i) put(operand, i % (8 / header.bits));
    if (count > 0) continue;
    if (command == kEndOfPicture) break;
    if (command == kEndOfRow || command == kSkip) {
      x = command == kSkip ? x + reader.byte() : 0;
      y += command == kSkip ? reader.byte() : 1;
      continue;
    }
    const std::string_view indices = reader.take(round_up<std::size_t>(command * header.bits, 16) / 8);
    for (std::size_t i = 0; i < command; ++i) put(indices, i);
  }
  picture.pixels.resize(header.size.area(), background);
}

void read_rows(ByteReader reader, const Header& header, Picture& picture) {
  const std::size_t stride = row_bytes(header.size.width, header.bits);
  for (int y = 0; y < header.size.height; ++y) {
    const std::string_view row = reader.take(stride);
    for (int x = 0; x < header.size.width; ++x) {
      Rgba8 pixel = pixel_in(row, x, header);
      if (!picture.has_alpha) pixel.a = kOpaque;
      picture.pixels.push_back(pixel);
    }
  }
}

void append_words(std::string& bytes, std::initializer_list<std::size_t> words) {
  for (const std::size_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
}

std::string header_for(const Picture& picture, std::size_t pixel_bytes) {
  constexpr std::size_t kSrgb = 0x73524742;
  constexpr std::size_t kOnePlane = 1;
  const std::size_t width = picture.size.width;
  const std::size_t height = picture.size.height;
  const std::size_t bits = 8 * pixel_bytes;
  const std::size_t header_bytes = picture.has_alpha ? kV4HeaderBytes : kInfoHeaderBytes;
  const std::size_t greys = pixel_bytes == 1 ? 256 : 0;
  const std::size_t pixels_at = kFileHeaderBytes + header_bytes + (4 * greys);
  const std::size_t image_bytes = row_bytes(picture.size.width, bits) * height;

  std::string bytes = "BM";
  append_words(bytes, {pixels_at + image_bytes, 0, pixels_at, header_bytes, width, height, kOnePlane | (bits << 16),
                       picture.has_alpha ? kBitFields : kUncompressed, image_bytes, 0, 0, greys, 0});
  if (picture.has_alpha) append_words(bytes, {kMasks888.red, kMasks888.green, kMasks888.blue, kTopByte, kSrgb});
  bytes.resize(kFileHeaderBytes + header_bytes);
  for (std::size_t grey = 0; grey < greys; ++grey) append_words(bytes, {grey * 0x010101});
  return bytes;
}

}  // namespace

Picture decode_bmp(std::string_view bytes, Extent extent) {
  constexpr int kUpsideDown = 4;  // as EXIF numbers orientations
  const Header header = read_header(bytes);
  Picture picture{.size = header.size, .has_alpha = header.masks.alpha != 0, .profile = std::string(header.profile)};
  if (extent == Extent::kHeader) return picture;
  ByteReader reader(bytes);
  reader.take(header.pixels_at);
  if (!header.has_runs) reader.require(row_bytes(header.size.width, header.bits) * header.size.height);
  reserve_pixels(picture);
  (header.has_runs ? read_runs : read_rows)(reader, header, picture);
  if (!header.top_down) turn_upright(picture, kUpsideDown);
  picture.is_grey = looks_grey(picture);
  return picture;
}

std::string encode_bmp(const Picture& picture) {
  const std::size_t pixel_bytes = channel_count(picture.is_grey && !picture.has_alpha, picture.has_alpha);
  const auto [width, height] = picture.size;
  const std::size_t stride = row_bytes(width, 8 * pixel_bytes);
  std::string bytes = header_for(picture, pixel_bytes);
  const std::size_t pixels_at = bytes.size();
  bytes.resize(pixels_at + (stride * height));
  for (int y = 0; y < height; ++y) {
    char* stored = &bytes[pixels_at + (stride * (height - 1 - y))];
    for (const Rgba8 pixel : std::span(picture.pixels).subspan(Size{width, y}.area(), width)) {
      stored = std::copy_n(std::array{pixel.b, pixel.g, pixel.r, pixel.a}.data(), pixel_bytes, stored);
    }
  }
  return bytes;
}

}  // namespace kernelscope
