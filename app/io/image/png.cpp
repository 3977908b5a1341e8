// PNG, through libspng.
#include <fmt/format.h>
#include <spng.h>
#include <zlib.h>

#include <memory>

#include "app/io/image/codecs.h"
#include "app/io/image/exif.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using Context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check_read(int status) {
  if (status == SPNG_IO_EOF) throw InputError("the PNG is truncated");
  if (status != 0) throw InputError(fmt::format("the PNG is damaged: {}", spng_strerror(status)));
}

void check_written(int status) {
  if (status != 0 && status != SPNG_EOI)
    throw std::runtime_error(fmt::format("cannot encode the PNG: {}", spng_strerror(status)));
}

int append_to_string(spng_ctx* /*context*/, void* text, void* bytes, std::size_t count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  return 0;
}

}  // namespace

Picture decode_png(std::string_view bytes, Extent extent) {
  constexpr std::size_t kLargestChunk = std::size_t{64} << 20U;  // of a profile or a text, once it is unpacked
  constexpr std::size_t kBestCompression = 1032;                 // that deflate can reach
  const Context context(spng_ctx_new(0), &spng_ctx_free);
  spng_ctx* png = context.get();
  check_read(spng_set_png_buffer(png, bytes.data(), bytes.size()));
  check_read(spng_set_chunk_limits(png, kLargestChunk, 4 * kLargestChunk));
  spng_ihdr header{};
  check_read(spng_get_ihdr(png, &header));
  Picture picture{.size = checked_size(header.width, header.height),
                  .is_grey = (header.color_type & SPNG_COLOR_TYPE_TRUECOLOR) == 0,
                  .is_deep = header.bit_depth == 16};
  spng_trns transparent{};
  picture.has_alpha = (header.color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA) != 0 || spng_get_trns(png, &transparent) == 0;
  if (extent == Extent::kHeader) return picture;

  if (picture.size.area() * header.bit_depth / 8 > kBestCompression * bytes.size()) check_read(SPNG_IO_EOF);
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

  if (spng_iccp profile{}; spng_get_iccp(png, &profile) == 0) picture.profile.assign(profile.profile, profile.profile_len);
  if (spng_exif exif{}; spng_get_exif(png, &exif) == 0) {
    picture.has_metadata = true;
    turn_upright(picture, orientation_in({exif.data, exif.length}));
  }
  return picture;
}

std::string encode_png(const Picture& picture) {
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), &spng_ctx_free);
  spng_ctx* png = context.get();
  std::string bytes;
  check_written(spng_set_png_stream(png, append_to_string, &bytes));
  // A photo has few repeats for deflate to find. Differences from the row above, coded as runs, pack it about as well in
  // a tenth of the time.
  check_written(spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check_written(spng_set_option(png, SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
  spng_ihdr header{.width = static_cast<std::uint32_t>(picture.size.width),
                   .height = static_cast<std::uint32_t>(picture.size.height),
                   .bit_depth = static_cast<std::uint8_t>(picture.is_deep ? 16 : 8),
                   .color_type = static_cast<std::uint8_t>((picture.is_grey ? 0 : SPNG_COLOR_TYPE_TRUECOLOR) |
                                                           (picture.has_alpha ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA : 0))};
  check_written(spng_set_ihdr(png, &header));
  std::string profile = picture.profile;
  if (!profile.empty()) {
    spng_iccp chunk{"ICC profile", profile.size(), profile.data()};
    check_written(spng_set_iccp(png, &chunk));
  }
  check_written(spng_encode_image(png, nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  std::vector<std::uint8_t> row;
  for (int y = 0; y < picture.size.height; ++y) {
    pack_row(picture, y, channel_count(picture.is_grey, picture.has_alpha), true, row);
    check_written(spng_encode_row(png, row.data(), row.size()));
  }
  return bytes;
}

}  // namespace kernelscope
