// JPEG, through libjpeg-turbo.
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <memory>
// jpeglib.h needs <cstdio> first.
#include <jpeglib.h>
// jerror.h needs jpeglib.h first.
#include <jerror.h>

#include "app/io/image/codecs.h"
#include "app/io/image/color_profile.h"
#include "app/io/image/exif.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr int kMetadataMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;
constexpr unsigned kMaxMarkerBytes = 0xFFFF;

[[noreturn]] void fail(j_common_ptr jpeg) {
  if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  std::array<char, JMSG_LENGTH_MAX> reason{};
  jpeg->err->format_message(jpeg, reason.data());
  throw InputError(fmt::format("the JPEG is truncated, damaged or of an unsupported kind ({})", reason.data()));
}

/// The library only warns when data is missing, and fills the rest of the picture with grey.
void fail_if_pixels_are_lost(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  if (level < 0 &&
      (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
    fail(jpeg);
}

/// Owns the library's state for one picture, and turns its errors into exceptions.
template <typename State>
struct Codec : State {
  Codec() : State() {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = fail_if_pixels_are_lost;
  }
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(this)); }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;

  jpeg_error_mgr errors{};
};

std::string profile_in(jpeg_decompress_struct& jpeg) {
  JOCTET* bytes = nullptr;
  unsigned length = 0;
  if (jpeg_read_icc_profile(&jpeg, &bytes, &length) == FALSE) return "";
  const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, &std::free);
  return {reinterpret_cast<const char*>(bytes), length};
}

/// Appends what the library writes to a string.
struct Destination : jpeg_destination_mgr {
  Destination() : jpeg_destination_mgr() {
    init_destination = [](j_compress_ptr jpeg) { of(jpeg).grow(); };
    empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      of(jpeg).grow();
      return TRUE;
    };
    term_destination = [](j_compress_ptr jpeg) {
      of(jpeg).bytes.resize(of(jpeg).bytes.size() - jpeg->dest->free_in_buffer);
    };
  }

  static Destination& of(j_compress_ptr jpeg) { return *static_cast<Destination*>(jpeg->dest); }

  void grow() {
    free_in_buffer = std::size_t{1} << 18U;
    bytes.resize(bytes.size() + free_in_buffer);
    next_output_byte = reinterpret_cast<JOCTET*>(&bytes[bytes.size() - free_in_buffer]);
  }

  std::string bytes;
};

/// Color is kept for every `color_spacing`-th pixel, each way.
std::string compress_jpeg(const Picture& picture, int quality, int color_spacing) {
  Codec<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  Destination destination;
  jpeg.dest = &destination;
  jpeg.image_width = picture.size.width;
  jpeg.image_height = picture.size.height;
  jpeg.input_components = sizeof(Rgba8);
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  if (picture.is_grey) jpeg_set_colorspace(&jpeg, JCS_GRAYSCALE);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = color_spacing;
  jpeg_start_compress(&jpeg, TRUE);
  if (!picture.profile.empty()) {
    jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(picture.profile.data()),
                           static_cast<unsigned>(picture.profile.size()));
  }
  for (int y = 0; y < picture.size.height; ++y) {
    auto* row = reinterpret_cast<JSAMPROW>(const_cast<Rgba8*>(&picture.pixels[Size{picture.size.width, y}.area()]));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  return std::move(destination.bytes);
}

}  // namespace

Picture decode_jpeg(std::string_view bytes, Extent extent) {
  Codec<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  for (const int marker : {kMetadataMarker, kProfileMarker}) jpeg_save_markers(&jpeg, marker, kMaxMarkerBytes);
  jpeg_read_header(&jpeg, TRUE);
  Picture picture{.size = checked_size(jpeg.image_width, jpeg.image_height)};
  if (extent == Extent::kHeader) return picture;

  picture.profile = profile_in(jpeg);
  int orientation = 0;
  for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    if (marker->marker != kMetadataMarker) continue;
    picture.has_metadata = true;
    const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (orientation == 0 && block.starts_with("Exif")) orientation = orientation_in(block);
  }
  const bool is_cmyk = jpeg.out_color_space == JCS_CMYK;
  if (!is_cmyk) jpeg.out_color_space = JCS_EXT_RGBA;
  reserve_pixels(picture);
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    picture.pixels.resize(picture.pixels.size() + jpeg.output_width);
    auto* row = reinterpret_cast<JSAMPROW>(&picture.pixels[picture.pixels.size() - jpeg.output_width]);
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);

  if (is_cmyk) {
    // Adobe's programs store each ink inverted, and leave their marker.
    if (jpeg.saw_Adobe_marker != FALSE) {
      for (Rgba8& inks : picture.pixels) inks = std::bit_cast<Rgba8>(~std::bit_cast<std::uint32_t>(inks));
    }
    convert_from_cmyk(picture);
  }
  picture.is_grey = looks_grey(picture);  // many programs write even a grey picture with three components
  turn_upright(picture, orientation);
  return picture;
}

std::string encode_jpeg(const Picture& picture) { return compress_jpeg(picture, 95, 1); }

std::string encode_small_jpeg(const Picture& picture, int quality) { return compress_jpeg(picture, quality, 2); }

}  // namespace kernelscope
