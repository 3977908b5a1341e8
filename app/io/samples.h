// Between a Picture and the interleaved samples that files hold: grey, grey and alpha, RGB or RGBA.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/io/data.h"

namespace kernelscope {

inline constexpr int kLongestSide = 32768;
inline constexpr std::int64_t kMostPixels = 400'000'000;
inline constexpr std::uint8_t kOpaque = 255;

/// The size that a header states. Throws InputError if it is empty or past the limits above.
Size checked_size(std::int64_t width, std::int64_t height);

/// The nearest 8-bit level to a sample that runs from 0 to `maximum`.
constexpr std::uint8_t level_of(std::uint64_t sample, std::uint64_t maximum) {
  return static_cast<std::uint8_t>(((sample * 255) + (maximum / 2)) / maximum);
}

constexpr int channel_count(bool is_grey, bool has_alpha) { return (is_grey ? 1 : 3) + (has_alpha ? 1 : 0); }

Picture picture_from_samples(Size size, int channels, std::span<const std::uint8_t> samples);
std::vector<std::uint8_t> samples_of(const Picture& picture, int channels);

/// For formats in which a grey picture may be stored as colour.
bool looks_grey(const Picture& picture);

}  // namespace kernelscope
