#include "app/io/picture_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "app/io/bmp.h"
#include "app/io/file.h"
#include "app/io/jpeg.h"
#include "app/io/netpbm.h"
#include "app/io/png.h"
#include "app/io/samples.h"

namespace kernelscope {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kLargestFile = 4 * kGibibyte;

struct Format {
  std::string_view name;
  std::string_view signature;
  std::size_t offset = 0;
  /// Null for a format that is only refused by name.
  Picture (*decode)(std::string_view) = nullptr;
};

constexpr auto kFormats = std::to_array<Format>({
    {"PNG", kPngSignature, 0, decode_png},
    {"JPEG", "\xFF\xD8\xFF", 0, decode_jpeg},
    {"BMP", "BM", 0, decode_bmp},
    {"PGM", "P2", 0, decode_netpbm},
    {"PPM", "P3", 0, decode_netpbm},
    {"PGM", "P5", 0, decode_netpbm},
    {"PPM", "P6", 0, decode_netpbm},
    {"PBM", "P1"},
    {"PBM", "P4"},
    {"PAM", "P7"},
    {"PFM", "PF\n"},
    {"PFM", "Pf\n"},
    {"GIF", "GIF8"},
    {"TIFF", "II*\0"sv},
    {"TIFF", "MM\0*"sv},
    {"TIFF", "II+\0"sv},
    {"TIFF", "MM\0+"sv},
    {"WebP", "WEBP", 8},
    {"AVIF", "ftypavi", 4},
    {"HEIC", "ftyphe", 4},
    {"HEIC", "ftypmif1", 4},
    {"JPEG XL", "\xFF\x0A"},
    {"JPEG XL", "JXL ", 4},
    {"JPEG 2000", "jP  ", 4},
    {"OpenEXR", "v/1\x01"},
    {"Radiance HDR", "#?R"},
    {"Photoshop", "8BPS"},
    {"PDF", "%PDF"},
    {"SVG", "<svg"},
});

struct Encoder {
  std::string_view extension;
  std::string (*encode)(const Picture&);
};

constexpr auto kEncoders = std::to_array<Encoder>(
    {{".png", encode_png}, {".jpg", encode_jpeg}, {".bmp", encode_bmp}, {".ppm", encode_ppm}, {".pgm", encode_pgm}});

}  // namespace

Picture decode_picture(std::string_view bytes) {
  for (const Format& format : kFormats) {
    if (!bytes.substr(std::min(format.offset, bytes.size())).starts_with(format.signature)) continue;
    if (format.decode == nullptr) {
      throw InputError(fmt::format("{} is not supported as a picture; convert it to PNG", format.name));
    }
    return format.decode(bytes);
  }
  throw InputError("is not a PNG, JPEG, BMP, PGM or PPM picture");
}

std::string encode_picture(const Picture& picture, std::string_view extension) {
  if (checked_size(picture.size.width, picture.size.height).area() != picture.pixels.size()) {
    throw std::logic_error("a picture's pixels do not match its size");
  }
  for (const Encoder& encoder : kEncoders) {
    if (encoder.extension == extension) return encoder.encode(picture);
  }
  throw InputError("a picture is written as .png, .jpg, .bmp, .ppm or .pgm");
}

bool is_picture_extension(std::string_view extension) {
  return std::ranges::count(kEncoders, extension, &Encoder::extension) != 0;
}

Picture read_picture(const std::filesystem::path& path) { return decode_file(path, kLargestFile, decode_picture); }

void write_picture(const std::filesystem::path& path, const Picture& picture) {
  write_file(path, naming_file(path, [&] { return encode_picture(picture, extension_of(path)); }));
}

}  // namespace kernelscope
