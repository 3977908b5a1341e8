#include "app/core/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::optional<double> read_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  if (text.starts_with('+')) text.remove_prefix(1);
  return number_from<double>(text);
}

std::optional<double> read_in_range(std::string_view text, Range range) {
  const std::optional<double> number = read_number(text);
  return number && *number >= range.min && *number <= range.max ? number : std::nullopt;
}

[[noreturn]] void refuse(std::string_view flag, std::string_view kind, std::string_view text, Range range) {
  throw InputError(fmt::format("--{} must be {} from {} to {}, not '{}'", flag, kind, range.min, range.max, text));
}

}  // namespace

std::string to_text(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (const auto* vector = std::get_if<Vec3d>(&value)) return fmt::format("{},{},{}", vector->x, vector->y, vector->z);
  if (const auto* interval = std::get_if<Range>(&value)) return fmt::format("{},{}", interval->min, interval->max);
  return std::get<std::string>(value);
}

double widen(float value) { return read_number(fmt::format("{}", value)).value_or(value); }

Vec3d widen(Vec3f value) { return {widen(value.x), widen(value.y), widen(value.z)}; }

double parse_number(std::string_view flag, std::string_view text, Range range) {
  const std::optional<double> number = read_in_range(text, range);
  if (!number) refuse(flag, "a number", text, range);
  return *number;
}

std::int64_t parse_integer(std::string_view flag, std::string_view text, Range range) {
  const std::optional<double> number = read_in_range(text, range);
  if (!number || *number != std::floor(*number)) refuse(flag, "a whole number", text, range);
  return static_cast<std::int64_t>(*number);
}

Vec3d parse_vector(std::string_view flag, std::string_view text, Range range) {
  if (std::ranges::count(text, ',') == 2) {
    const std::size_t first = text.find(',');
    const std::size_t second = text.rfind(',');
    const std::optional<double> x = read_in_range(text.substr(0, first), range);
    const std::optional<double> y = read_in_range(text.substr(first + 1, second - first - 1), range);
    const std::optional<double> z = read_in_range(text.substr(second + 1), range);
    if (x && y && z) return {*x, *y, *z};
  }
  refuse(flag, "three numbers with commas between, each", text, range);
}

Range parse_interval(std::string_view flag, std::string_view text, Range range) {
  if (const std::size_t comma = text.find(','); comma != std::string_view::npos) {
    const std::optional<double> low = read_in_range(text.substr(0, comma), range);
    const std::optional<double> high = read_in_range(text.substr(comma + 1), range);
    if (low && high && *low <= *high) return {*low, *high};
  }
  refuse(flag, "LOW,HIGH, the lower first and each", text, range);
}

}  // namespace kernelscope
