// Between a Picture and the interleaved samples that files hold: grey, grey and alpha, RGB or RGBA.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "app/io/data.h"

namespace kernelscope {

inline constexpr int kMaxPictureSide = 32768;
inline constexpr std::int64_t kMaxPixels = 400'000'000;
inline constexpr std::uint8_t kOpaque = 255;

/// How much a decoder reads. With kHeader it gives no pixels, only the size, `is_deep` and `has_alpha`.
enum class Extent : std::uint8_t { kWhole, kHeader };

/// The size that a header states. Throws InputError if it is empty or past the limits above.
Size checked_size(std::int64_t width, std::int64_t height);

/// The nearest level, out of `white`, to a sample that runs from 0 to `maximum`.
constexpr std::uint16_t level_of(std::uint64_t sample, std::uint64_t maximum, std::uint64_t white = kWhite8) {
  return static_cast<std::uint16_t>(((sample * white) + (maximum / 2)) / maximum);
}

constexpr int channel_count(bool is_grey, bool has_alpha) { return (is_grey ? 1 : 3) + (has_alpha ? 1 : 0); }

/// Reserves the pixels, or throws Unavailable. Memory is used only as they are added, so a decoder that adds them row
/// by row detects a truncated file before it has used the memory that the header asks for.
void reserve_pixels(Picture& picture);

/// Adds pixels of that many channels, whose samples have the picture's depth.
void append_samples(Picture& picture, int channels, std::span<const std::uint16_t> samples);
/// Brings `pixels` up to date with `deep_pixels`, if the picture is deep.
void round_deep_pixels(Picture& picture);

/// Makes `bytes` the samples of row `y`, at the picture's depth.
void pack_row(const Picture& picture, int y, int channels, std::endian order, std::vector<std::uint8_t>& bytes);

/// Calls `use(pixels, white)` with the pixels at the picture's own depth.
template <typename AnyPicture, typename Use>
void with_pixels(AnyPicture& picture, const Use& use) {
  picture.is_deep ? use(picture.deep_pixels, kWhite16) : use(picture.pixels, kWhite8);
}

/// For formats in which a grey picture may be stored as color.
bool looks_grey(const Picture& picture);
/// Whether any pixel is less than opaque.
bool has_transparency(const Picture& picture);
/// Lays the picture over white, so that it has no alpha.
void flatten(Picture& picture);

}  // namespace kernelscope
