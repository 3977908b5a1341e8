#include "app/io/image/picture_file.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "app/io/image/codecs.h"
#include "app/io/image/color_profile.h"
#include "app/os/file.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxPictureBytes = 4 * kGibibyte;

struct Decoder {
  std::string_view signature;
  Picture (*decode)(std::string_view, Extent);
};

constexpr auto kDecoders = std::to_array<Decoder>({{"\x89PNG", decode_png},
                                                   {"\xFF\xD8\xFF", decode_jpeg},
                                                   {"RIFF", decode_webp},
                                                   {"II", decode_tiff},
                                                   {"MM", decode_tiff},
                                                   {"GIF8", decode_gif},
                                                   {"BM", decode_bmp},
                                                   {"P2", decode_netpbm},
                                                   {"P3", decode_netpbm},
                                                   {"P5", decode_netpbm},
                                                   {"P6", decode_netpbm}});

enum class Profiles : std::uint8_t { kNone, kRgb, kRgbAndGrey };

struct Encoder {
  std::string_view extension;
  std::string (*encode)(const Picture&);
  bool holds_alpha;
  Profiles profiles;
};

constexpr auto kEncoders = std::to_array<Encoder>({{".png", encode_png, true, Profiles::kRgbAndGrey},
                                                   {".jpg", encode_jpeg, false, Profiles::kRgbAndGrey},
                                                   {".webp", encode_webp, true, Profiles::kRgb},
                                                   {".tif", encode_tiff, true, Profiles::kRgbAndGrey},
                                                   {".bmp", encode_bmp, true, Profiles::kNone},
                                                   {".ppm", encode_ppm, false, Profiles::kNone},
                                                   {".pgm", encode_pgm, false, Profiles::kNone}});

}  // namespace

Picture decode_picture(std::string_view bytes, Extent extent) {
  const auto* const decoder =
      std::ranges::find_if(kDecoders, [&](const Decoder& known) { return bytes.starts_with(known.signature); });
  if (decoder == kDecoders.end() && !looks_like_tga(bytes))
    throw InputError("is not a PNG, JPEG, WebP, TIFF, GIF, BMP, TGA, PGM or PPM picture; convert it to one of those");
  Picture picture = (decoder != kDecoders.end() ? decoder->decode : decode_tga)(bytes, extent);
  round_deep_pixels(picture);
  // Viewers ignore a profile that is damaged, or is for other pixels than these.
  const ProfileKind kind = kind_of_profile(picture.profile);
  if (kind != ProfileKind::kRgb && (kind != ProfileKind::kGrey || !picture.is_grey)) picture.profile.clear();
  return picture;
}

std::string encode_picture(const Picture& picture, std::string_view extension) {
  if (checked_size(picture.size.width, picture.size.height).area() != picture.pixels.size()) {
    throw std::logic_error("a picture's pixels do not match its size");
  }
  const auto* const encoder = std::ranges::find(kEncoders, extension, &Encoder::extension);
  if (encoder == kEncoders.end())
    throw InputError("a picture is written as .png, .jpg, .webp, .tif, .bmp, .ppm or .pgm");
  const ProfileKind kind = kind_of_profile(picture.profile);
  const bool loses_profile =
      kind != ProfileKind::kNone &&
      (encoder->profiles == Profiles::kNone || (encoder->profiles == Profiles::kRgb && kind == ProfileKind::kGrey));
  const bool loses_alpha = picture.has_alpha && !encoder->holds_alpha;
  // An RGB profile needs three channels, even if they are equal.
  const bool needs_color = picture.is_grey && kind == ProfileKind::kRgb && !loses_profile;
  if (!loses_profile && !loses_alpha && !needs_color) return encoder->encode(picture);
  Picture converted = picture;
  if (loses_profile) convert_to_srgb(converted);
  if (loses_alpha) flatten(converted);
  if (needs_color) converted.is_grey = false;
  return encoder->encode(converted);
}

std::vector<std::string> picture_extensions() {
  std::vector<std::string> extensions;
  extensions.reserve(kEncoders.size());
  for (const Encoder& encoder : kEncoders) extensions.emplace_back(encoder.extension);
  return extensions;
}

Picture read_picture(const std::filesystem::path& path, Extent extent) {
  const FileBytes bytes(path, kMaxPictureBytes, extent == Extent::kHeader ? 0 : FileBytes::kLargeBytes);
  return naming_file(path, [&] { return decode_picture(bytes.view(), extent); });
}

void write_picture(const std::filesystem::path& path, const Picture& picture) {
  write_file(path, naming_file(path, [&] { return encode_picture(picture, extension_of(path)); }));
}

}  // namespace kernelscope
