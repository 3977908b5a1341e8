// PGM and PPM. stb_image swaps their 16-bit bytes, ignores the maximum value and takes truncated files.
#include <fmt/format.h>

#include "app/io/byte_reader.h"
#include "app/io/image/codecs.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr std::uint32_t kMax16BitSample = 65535;
constexpr std::uint32_t kMax8BitSample = 255;

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// Also takes the one space, or the comment, that ends the number: raw samples start right after it.
/// A number may end the file only if another digit would take it past `maximum`; otherwise one may have been lost.
std::uint32_t take_number(std::string_view& text, std::uint64_t maximum = UINT64_MAX) {
  const auto skip_space_or_comment = [&text] {
    if (text.front() == '#') {
      take_until(text, "\r\n");
    } else {
      text.remove_prefix(1);
    }
  };
  const auto separates = [](char letter) { return is_space(letter) || letter == '#'; };
  while (!text.empty() && separates(text.front())) skip_space_or_comment();
  const std::string_view word(text.begin(), std::ranges::find_if(text, separates));
  const auto number = number_from<std::uint32_t>(word);
  if (word.size() == text.size() && std::uint64_t{10} * number.value_or(0) <= maximum) {
    throw InputError("the file is truncated, or lacks its final newline");
  }
  if (!number) throw InputError(fmt::format("expected a whole number, found {:?}", word.substr(0, 20)));
  text.remove_prefix(word.size());
  if (!text.empty()) skip_space_or_comment();
  return *number;
}

template <typename NextSample>
void read_pixels(Picture& picture, int channels, std::uint32_t maximum, const NextSample& next_sample) {
  std::vector<std::uint16_t> level_of_sample(maximum + 1);
  for (std::uint32_t sample = 0; sample <= maximum; ++sample)
    level_of_sample[sample] = level_of(sample, maximum, picture.is_deep ? kWhite16 : kWhite8);
  reserve_pixels(picture);
  std::vector<std::uint16_t> row(Size{picture.size.width, channels}.area());
  for (int y = 0; y < picture.size.height; ++y) {
    for (std::uint16_t& level : row) {
      const std::uint32_t sample = next_sample();
      if (sample > maximum) throw InputError(fmt::format("the sample {} exceeds the maximum of {}", sample, maximum));
      level = level_of_sample[sample];
    }
    append_samples(picture, channels, row);
  }
}

std::string encode(const Picture& picture, std::string_view signature, int channels) {
  std::string bytes = fmt::format("{}\n{} {}\n{}\n", signature, picture.size.width, picture.size.height,
                                  picture.is_deep ? kMax16BitSample : kMax8BitSample);
  std::vector<std::uint8_t> row;
  for (int y = 0; y < picture.size.height; ++y) {
    pack_row(picture, y, channels, std::endian::big, row);
    bytes.append(reinterpret_cast<const char*>(row.data()), row.size());
  }
  return bytes;
}

}  // namespace

Picture decode_netpbm(std::string_view bytes, Extent extent) {
  const bool is_plain = bytes.starts_with("P2") || bytes.starts_with("P3");
  const int channels = channel_count(bytes.starts_with("P2") || bytes.starts_with("P5"), false);
  std::string_view text = bytes.substr(2);
  const std::uint32_t width = take_number(text);
  const Size size = checked_size(width, take_number(text));
  const std::uint32_t maximum = take_number(text);
  if (maximum < 1 || maximum > kMax16BitSample) {
    throw InputError(fmt::format("the maximum value {} is not within 1 to {}", maximum, kMax16BitSample));
  }

  Picture picture{.size = size, .is_grey = channels == 1, .is_deep = maximum > kMax8BitSample};
  if (extent == Extent::kHeader) return picture;

  const std::size_t count = size.area() * channels;
  const std::size_t sample_bytes = is_plain || maximum <= kMax8BitSample ? 1 : 2;
  ByteReader raw(text);
  // A header written on Windows ends in two characters, which would shift every sample.
  const bool ends_in_crlf = bytes.substr(bytes.size() - text.size() - 1).starts_with("\r\n");
  if (!is_plain && ends_in_crlf && text.size() > count * sample_bytes) {
    if (text.size() > (count * sample_bytes) + 1) throw InputError("the samples were damaged by Windows line endings");
    raw.take(1);
  }
  raw.require(count * sample_bytes);
  is_plain ? read_pixels(picture, channels, maximum, [&] { return take_number(text, maximum); })
           : read_pixels(picture, channels, maximum, [&] { return raw.big(sample_bytes); });
  return picture;
}

std::string encode_pgm(const Picture& picture) { return encode(picture, "P5", 1); }
std::string encode_ppm(const Picture& picture) { return encode(picture, "P6", 3); }

}  // namespace kernelscope
