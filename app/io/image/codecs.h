// A decoder and an encoder for each format of picture; picture_file.h chooses among them. A decoder fills the pixels at
// the picture's own depth, turns them upright, and throws InputError. An encoder gets only a profile and alpha that its
// format can hold.
#pragma once

#include <string>
#include <string_view>

#include "app/io/image/samples.h"

namespace kernelscope {

Picture decode_png(std::string_view bytes, Extent extent);
std::string encode_png(const Picture& picture);

/// Baseline or progressive; grey, color or CMYK.
Picture decode_jpeg(std::string_view bytes, Extent extent);
std::string encode_jpeg(const Picture& picture);
/// For a picture that is seen only briefly. Its color has half the resolution, and `quality` runs up to 100.
std::string encode_small_jpeg(const Picture& picture, int quality);

Picture decode_webp(std::string_view bytes, Extent extent);
/// Lossless.
std::string encode_webp(const Picture& picture);

Picture decode_tiff(std::string_view bytes, Extent extent);
std::string encode_tiff(const Picture& picture);

Picture decode_gif(std::string_view bytes, Extent extent);

/// TGA has no signature, so this looks for a header that makes sense.
bool looks_like_tga(std::string_view bytes);
Picture decode_tga(std::string_view bytes, Extent extent);

/// Of 1 to 32 bits, plain or run-length coded, from Windows or OS/2, bottom-up or top-down.
Picture decode_bmp(std::string_view bytes, Extent extent);
/// Grey as 8 bits with a palette, color as 24, and anything with alpha as 32.
std::string encode_bmp(const Picture& picture);

/// P2, P3, P5 or P6, with comments and any maximum value.
Picture decode_netpbm(std::string_view bytes, Extent extent);
std::string encode_pgm(const Picture& picture);
std::string encode_ppm(const Picture& picture);

}  // namespace kernelscope
