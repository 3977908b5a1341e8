// The values of parameters and options, to and from text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "kernels/runtime/vector.h"

namespace kernelscope {

/// Both ends are included.
struct Range {
  double min = 0;
  double max = 0;

  bool operator==(const Range&) const = default;
};

/// A number, a choice's name or a text, a vector or color, or an interval.
using Value = std::variant<double, std::string, Vec3d, Range>;

/// Formats the value as it would be typed in a flag. Parsing the text gives exactly the same value again.
std::string to_text(const Value& value);

/// The double that prints as `value` does, so that 0.2F shows as 0.2.
double widen(float value);
Vec3d widen(Vec3f value);

/// Each throws InputError, which names `flag` and gives the range.
double parse_number(std::string_view flag, std::string_view text, Range range);
std::int64_t parse_integer(std::string_view flag, std::string_view text, Range range);
Vec3d parse_vector(std::string_view flag, std::string_view text, Range range);
Range parse_interval(std::string_view flag, std::string_view text, Range range);

}  // namespace kernelscope
