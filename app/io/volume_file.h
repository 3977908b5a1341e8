// Scans and other sampled volumes: .npy indexed [z, y, x], or raw with x fastest.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/needs_settings.h"
#include "kernels/volume/field.h"

namespace kernelscope {

/// Every value is finite.
struct Volume {
  Vec3i extent;
  std::vector<float> values;
  float lowest = 0;
  float highest = 0;
  std::size_t repaired = 0;  // infinities that became the lowest or highest value, and NaNs the lowest
};

/// What a raw file does not say of itself. What is left empty is taken from a name such as head_48x62x42_uint8.raw;
/// failing that, the type is uint8.
struct RawLayout {
  std::string dims;
  std::string type;
};

/// Little-endian, or with "be" at the end big-endian.
const std::vector<std::string>& raw_types();
/// Such as "48x62x42". Throws InputError.
Vec3i parse_dims(std::string_view text);

/// Throws NeedsSettings, naming "dims" and "type", if the layout does not fit a raw file. Throws InputError, also for
/// more than kMaxSamples or fewer than two along an axis.
Volume read_volume(const std::filesystem::path& path, const RawLayout& layout);

}  // namespace kernelscope
