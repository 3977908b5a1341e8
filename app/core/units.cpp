#include "app/core/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace kernelscope {
namespace {

std::string three_digits(double number) {
  constexpr int kMaxDecimals = 4;
  const int decimals = number > 0 && std::isfinite(number) ? 2 - static_cast<int>(std::floor(std::log10(number))) : 0;
  return fmt::format("{:.{}f}", number, std::clamp(decimals, 0, kMaxDecimals));
}

std::string with_prefix(double number) {
  constexpr std::array kPrefixes{"", " k", " M", " G", " T"};
  std::size_t prefix = 0;
  for (; number >= 1000 && prefix + 1 < kPrefixes.size(); ++prefix) number /= 1000;
  return three_digits(number) + kPrefixes.at(prefix);
}

}  // namespace

std::string format_rate(double per_second, std::string_view unit) {
  return fmt::format("{} {}/s", with_prefix(per_second), unit);
}

std::string format_milliseconds(double milliseconds) { return three_digits(milliseconds) + " ms"; }

std::string format_number(double number) {
  constexpr double kMaxExactInteger = 1e15;
  constexpr double kFiveDigits = 1e4;
  if (number != std::floor(number) && number >= kFiveDigits) return with_prefix(number);
  if (number != std::floor(number) || std::abs(number) > kMaxExactInteger) return fmt::format("{:.4g}", number);
  return format_whole(static_cast<std::int64_t>(number));
}

std::string format_whole(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(number < 0 ? -bits : bits));
}

}  // namespace kernelscope
