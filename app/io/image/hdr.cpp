#include "app/io/image/hdr.h"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <array>
#include <cmath>
#include <stdexcept>

#include "app/io/byte_reader.h"
#include "app/io/image/samples.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr std::size_t kColors = 3;
constexpr int kBiasAndMantissaBits = 136;
constexpr float kPastLargestValue = 0x1p127F;
constexpr std::size_t kRunFlag = 128;

/// Three mantissas and the exponent that they share.
using Rgbe = std::array<std::uint8_t, 4>;

Size take_header(std::string_view& text) {
  while (true) {
    const std::string_view line = trimmed(take_until(text, "\n"));
    if (line.empty() || text.empty()) break;
    if (line.starts_with("FORMAT=") && line != "FORMAT=32-bit_rle_rgbe") {
      throw InputError("only Radiance pictures in RGB are supported");
    }
  }
  std::string_view line = trimmed(take_until(text, "\n"));
  if (text.empty()) throw InputError("the file is truncated");
  const bool top_first = take_until(line, " ") == "-Y";
  const auto height = number_from<std::int64_t>(take_until(line, " "));
  const bool left_first = take_until(line, " ") == "+X";
  const auto width = number_from<std::int64_t>(line);
  if (!top_first || !left_first || !width || !height) {
    throw InputError("only Radiance pictures laid out as \"-Y height +X width\" are supported");
  }
  return checked_size(*width, *height);
}

void read_runs(ByteReader& reader, std::span<Rgbe> row, std::size_t channel) {
  while (!row.empty()) {
    const std::size_t code = reader.byte();
    const bool repeats = code > kRunFlag;
    const std::size_t count = repeats ? code - kRunFlag : code;
    if (count == 0 || count > row.size()) throw InputError("the Radiance picture is damaged: a run leaves its row");
    const std::string_view run = reader.take(repeats ? 1 : count);
    for (std::size_t i = 0; i < count; ++i) row[i][channel] = run[repeats ? 0 : i];
    row = row.subspan(count);
  }
}

void read_row(ByteReader& reader, std::span<Rgbe> row) {
  constexpr std::uint32_t kRunsMark = 0x0202;
  constexpr std::uint32_t kOldRunMark = 0x010101;
  constexpr std::size_t kMinRunLengthWidth = 8;
  // No normalised pixel starts like this, since one of its mantissas is 128 or more.
  const std::uint32_t start = ByteReader(reader).big(4);
  if (row.size() >= kMinRunLengthWidth && start >> 15 == kRunsMark << 1) {
    reader.take(2);
    if (reader.big(2) != row.size()) throw InputError("the Radiance picture is damaged: a row has the wrong length");
    for (std::size_t channel = 0; channel <= kColors; ++channel) read_runs(reader, row, channel);
    return;
  }
  for (Rgbe& pixel : row) {
    if (ByteReader(reader).big(3) == kOldRunMark) throw InputError("Radiance's old run-length code is not supported");
    for (std::uint8_t& channel : pixel) channel = reader.byte();
  }
}

}  // namespace

bool fits_hdr(const Array& array) { return array.shape.size() == 3 && array.shape[2] == kColors; }

Array decode_hdr(std::string_view bytes) {
  const Size size = take_header(bytes);
  ByteReader reader(bytes);
  std::vector<Rgbe> row(size.width);
  Array array{{static_cast<std::size_t>(size.height), row.size(), kColors}, {}};
  for (int y = 0; y < size.height; ++y) {
    read_row(reader, row);
    for (const auto [red, green, blue, exponent] : row) {
      const float unit = exponent == 0 ? 0.0F : std::ldexp(1.0F, exponent - kBiasAndMantissaBits);
      for (const std::uint8_t mantissa : {red, green, blue})
        array.values.push_back(static_cast<float>(mantissa) * unit);
    }
  }
  return array;
}

std::string encode_hdr(const Array& array) {
  if (!fits_hdr(array)) throw InputError("only an array shaped [H, W, 3] can be written as .hdr; use .npy");
  const Size size = checked_size(static_cast<std::int64_t>(array.shape[1]), static_cast<std::int64_t>(array.shape[0]));
  std::vector<float> values = array.values;
  for (float& value : values) {
    if (std::isnan(value) || std::abs(value) >= kPastLargestValue) {
      throw std::runtime_error(fmt::format("an .hdr file cannot hold the value {}; use .npy", value));
    }
    value = std::max(value, 0.0F);
  }
  std::string bytes;
  const auto append = [](void* text, void* more, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(more), count);
  };
  if (stbi_write_hdr_to_func(append, &bytes, size.width, size.height, kColors, values.data()) == 0) {
    throw std::runtime_error("stb could not encode the Radiance picture");
  }
  return bytes;
}

}  // namespace kernelscope
