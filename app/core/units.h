// Figures as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kernelscope {

/// Such as "2.93 T interactions/s".
std::string format_rate(double per_second, std::string_view unit);

/// About three significant digits, such as "0.0213 ms" or "142 ms".
std::string format_milliseconds(double milliseconds);

/// Writes a whole number in full, with thousands separators, and any other number like "0.01235" or "4.08 G".
std::string format_number(double number);
std::string format_whole(std::int64_t number);

}  // namespace kernelscope
