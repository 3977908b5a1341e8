#include "app/io/volume_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/io/npy.h"
#include "app/io/raw.h"
#include "app/os/file.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxVolumeBytes = (kMaxSamples * sizeof(double)) + kMebibyte;

using Sides = std::array<std::size_t, 3>;

std::optional<Sides> sides_in(std::string_view text) {
  Sides sides{};
  for (std::size_t& side : sides) {
    side = number_from<std::size_t>(trimmed(&side == &sides.back() ? text : take_until(text, "xX,"))).value_or(0);
    if (side == 0) return std::nullopt;
  }
  return sides;
}

Vec3i checked_extent(Sides sides) {
  const std::string text = fmt::format("{}", fmt::join(sides, "x"));
  if (std::ranges::min(sides) < 2)
    throw InputError(fmt::format("{} has no cells; each axis needs two samples or more", text));
  if (sides[0] > kMaxSamples / sides[1] / sides[2]) {
    throw PastLimit(fmt::format("{} is past the limit of {} samples", text, kMaxSamples));
  }
  return Vec3<std::size_t>{sides[0], sides[1], sides[2]}.as<int>();
}

Element element_of(std::string_view type) {
  const bool is_big_endian = type.ends_with("be");
  type.remove_suffix(is_big_endian ? 2 : 0);
  return {type.front(), number_from<std::size_t>(type.substr(type.find_first_of("1368"))).value_or(0) / 8,
          is_big_endian};
}

RawLayout completed(RawLayout layout, const std::filesystem::path& path) {
  const std::string stem = lower_case(path.stem().string());
  for (const std::string_view word : split_words(stem, "_-. ")) {
    if (layout.dims.empty() && sides_in(word)) layout.dims = word;
    if (layout.type.empty() && std::ranges::count(raw_types(), word) != 0) layout.type = word;
  }
  if (layout.type.empty()) layout.type = raw_types().front();
  return layout;
}

void require_fit(const std::filesystem::path& path, std::string_view bytes, const RawLayout& layout) {
  const auto ask = [&](const std::string& message, const std::string& question) {
    return NeedsSettings(about_file(path, message), question, {"dims", "type"});
  };
  if (layout.dims.empty() && (bytes.starts_with("PK\3\4") || bytes.starts_with("\x1f\x8b")))
    throw InputError(about_file(path, "is compressed, as .npz and .gz are; unpack it first"));
  if (layout.dims.empty()) {
    throw ask(fmt::format("is no NumPy array; to read its {} bytes as raw samples, give --dims=XxYxZ and --type",
                          bytes.size()),
              fmt::format("It holds {} bytes. How many samples lie along x, y and z, and of what type?", bytes.size()));
  }
  const std::size_t needed =
      count_of(naming_file(path, [&] { return parse_dims(layout.dims); })) * element_of(layout.type).bytes;
  if (bytes.size() == needed) return;
  throw ask(fmt::format("holds {} bytes, but --dims={} of --type={} needs {}", bytes.size(), layout.dims, layout.type,
                        needed),
            fmt::format("It holds {} bytes, but {} of {} would need {}. What are its size and type?", bytes.size(),
                        layout.dims, layout.type, needed));
}

Volume decode_npy_volume(std::string_view bytes) {
  Array array = decode_npy(bytes, LargeIntegers::kRounded, kMaxSamples);
  std::vector<std::size_t> shape = array.shape;
  if (shape.size() > 3) std::erase(shape, 1);  // such as an axis for the one channel
  if (shape.size() != 3)
    throw InputError(fmt::format("is shaped [{}], and a volume has three axes", fmt::join(array.shape, ", ")));
  return {checked_extent({shape[2], shape[1], shape[0]}), std::move(array.values)};
}

void make_finite(Volume& volume) {
  volume.lowest = INFINITY;
  volume.highest = -INFINITY;
  for (const float value : volume.values) {
    if (!std::isfinite(value)) continue;
    volume.lowest = std::min(volume.lowest, value);
    volume.highest = std::max(volume.highest, value);
  }
  if (volume.lowest > volume.highest) throw InputError("holds no finite value");
  for (float& value : volume.values) {
    if (std::isfinite(value)) continue;
    value = value > 0 ? volume.highest : volume.lowest;
    ++volume.repaired;
  }
}

}  // namespace

const std::vector<std::string>& raw_types() {
  static const std::vector<std::string> types{"uint8",   "int8",    "uint16",   "int16",   "uint32",   "int32",
                                              "float32", "float64", "uint16be", "int16be", "float32be"};
  return types;
}

Vec3i parse_dims(std::string_view text) {
  const std::optional<Sides> sides = sides_in(text);
  if (!sides) throw InputError(fmt::format("--dims must be like 48x62x42, not '{}'", text));
  return checked_extent(*sides);
}

Volume read_volume(const std::filesystem::path& path, const RawLayout& layout) {
  const FileBytes file(path, kMaxVolumeBytes);
  const std::string_view bytes = file.view();
  const bool is_raw = !bytes.starts_with(kNpySignature) && extension_of(path) != ".npy";
  const RawLayout raw = completed(layout, path);
  if (is_raw) require_fit(path, bytes, raw);
  return naming_file(path, [&] {
    Volume volume =
        is_raw ? Volume{parse_dims(raw.dims), decode_raw(bytes, element_of(raw.type))} : decode_npy_volume(bytes);
    make_finite(volume);
    return volume;
  });
}

}  // namespace kernelscope
