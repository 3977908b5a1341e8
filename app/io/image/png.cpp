// PNG. libspng reads it. Writing goes through libdeflate, since libspng packs with zlib, which takes twice as long.
#include <fmt/format.h>
#include <libdeflate.h>
#include <spng.h>

#include <algorithm>
#include <memory>

#include "app/io/image/codecs.h"
#include "app/io/image/exif.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

void check_read(int status) {
  if (status == SPNG_IO_EOF) throw InputError("the PNG is truncated");
  if (status != 0) throw InputError(fmt::format("the PNG is damaged: {}", spng_strerror(status)));
}

std::string big_endian_word(std::size_t word) {
  return {static_cast<char>(word >> 24U), static_cast<char>(word >> 16U), static_cast<char>(word >> 8U),
          static_cast<char>(word)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
  const std::uint32_t checksum =
      libdeflate_crc32(libdeflate_crc32(0, type.data(), type.size()), data.data(), data.size());
  file.append(big_endian_word(data.size())).append(type).append(data).append(big_endian_word(checksum));
}

std::string compressed(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> quickest(
      libdeflate_alloc_compressor(1), &libdeflate_free_compressor);
  if (!quickest) throw std::bad_alloc();
  Buffer<char> packed(Device::cpu(), libdeflate_zlib_compress_bound(quickest.get(), bytes.size()));
  return {packed.data(),
          libdeflate_zlib_compress(quickest.get(), bytes.data(), bytes.size(), packed.data(), packed.size())};
}

/// Each row is stored as its difference from the row above, which is the quickest of PNG's filters and packs a photo
/// well.
std::string compressed_rows(const Picture& picture) {
  constexpr char kUpFilter = 2;
  const int channels = channel_count(picture.is_grey, picture.has_alpha);
  const std::size_t row_bytes = Size{picture.size.width, channels * (picture.is_deep ? 2 : 1)}.area();
  Buffer<char> rows(Device::cpu(), (1 + row_bytes) * picture.size.height);
  std::vector<std::uint8_t> above(row_bytes);
  std::vector<std::uint8_t> row;
  for (int y = 0; y < picture.size.height; ++y, std::swap(above, row)) {
    pack_row(picture, y, channels, std::endian::big, row);
    char* stored = rows.data() + ((1 + row_bytes) * y);
    *stored = kUpFilter;
    std::ranges::transform(row, above, stored + 1, [](int own, int upper) { return static_cast<char>(own - upper); });
  }
  return compressed({rows.data(), rows.size()});
}

}  // namespace

Picture decode_png(std::string_view bytes, Extent extent) {
  constexpr std::size_t kMaxChunkBytes = std::size_t{64} << 20U;  // of a profile or a text, once it is unpacked
  constexpr std::size_t kMaxCompressionRatio = 1032;              // that deflate can reach
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), &spng_ctx_free);
  spng_ctx* png = context.get();
  check_read(spng_set_png_buffer(png, bytes.data(), bytes.size()));
  check_read(spng_set_chunk_limits(png, kMaxChunkBytes, 4 * kMaxChunkBytes));
  spng_ihdr header{};
  check_read(spng_get_ihdr(png, &header));
  Picture picture{.size = checked_size(header.width, header.height),
                  .is_grey = (header.color_type & SPNG_COLOR_TYPE_TRUECOLOR) == 0,
                  .is_deep = header.bit_depth == 16};
  spng_trns transparent{};
  const int transparency = spng_get_trns(png, &transparent);
  picture.has_alpha = (header.color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA) != 0 || transparency == 0;
  if (extent == Extent::kHeader) return picture;

  if (transparency != SPNG_ECHUNKAVAIL) check_read(transparency);
  // libspng stops before the last chunk's checksum, which is the same in every PNG.
  if (bytes.rfind("IEND\xAE\x42\x60\x82") == std::string_view::npos) check_read(SPNG_IO_EOF);
  if (picture.size.area() * header.bit_depth / 8 > kMaxCompressionRatio * bytes.size()) check_read(SPNG_IO_EOF);
  reserve_pixels(picture);
  const int format = picture.is_deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
  check_read(spng_decode_image(png, nullptr, 0, format, SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE));
  with_pixels(picture, [&]<typename Pixel>(std::vector<Pixel>& pixels, int /*white*/) {
    const std::size_t width = header.width;
    int status = 0;
    // An interlaced picture comes back to each row several times.
    for (spng_row_info row{}; status == 0 && (status = spng_get_row_info(png, &row)) == 0;) {
      pixels.resize(std::max(pixels.size(), (row.row_num + 1) * width));
      status = spng_decode_row(png, &pixels[row.row_num * width], width * sizeof(Pixel));
    }
    if (status != SPNG_EOI) check_read(status);
  });
  check_read(spng_decode_chunks(png));

  if (spng_iccp profile{}; spng_get_iccp(png, &profile) == 0)
    picture.profile.assign(profile.profile, profile.profile_len);
  if (spng_exif exif{}; spng_get_exif(png, &exif) == 0) {
    picture.has_metadata = true;
    turn_upright(picture, orientation_in({exif.data, exif.length}));
  }
  return picture;
}

std::string encode_png(const Picture& picture) {
  using std::string_literals::operator""s;
  constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;
  const int kind =
      (picture.is_grey ? 0 : SPNG_COLOR_TYPE_TRUECOLOR) | (picture.has_alpha ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA : 0);
  std::string file = "\x89PNG\r\n\x1a\n";
  append_chunk(file, "IHDR",
               big_endian_word(picture.size.width) + big_endian_word(picture.size.height) +
                   std::string{picture.is_deep ? '\20' : '\10', static_cast<char>(kind), 0, 0, 0});
  if (!picture.profile.empty()) append_chunk(file, "iCCP", "ICC profile\0\0"s + compressed(picture.profile));
  const std::string rows = compressed_rows(picture);
  for (std::size_t first = 0; first < rows.size(); first += kChunkBytes)
    append_chunk(file, "IDAT", std::string_view(rows).substr(first, kChunkBytes));
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace kernelscope
