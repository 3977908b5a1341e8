// The numbers that binary arrays are made of.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

#include "app/io/byte_reader.h"

namespace kernelscope {

struct Integer {
  bool is_negative;
  std::uint64_t magnitude;

  [[nodiscard]] bool fits_float() const {
    return 64 - std::countl_zero(magnitude) - std::countr_zero(magnitude) <= std::numeric_limits<float>::digits;
  }
};

inline float from_half(std::uint64_t bits) {
  constexpr int kInfiniteExponent = 31;
  constexpr int kImplicitOne = 1024;
  constexpr int kBiasAndFractionBits = 25;
  const int exponent = static_cast<int>(bits >> 10) & kInfiniteExponent;
  const int fraction = static_cast<int>(bits % kImplicitOne);
  float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : kImplicitOne + fraction),
                               exponent - kBiasAndFractionBits);
  if (exponent == kInfiniteExponent) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 == 0 ? magnitude : -magnitude;
}

struct Element {
  char kind;  // as NumPy has it: b, i, u or f
  std::size_t bytes;
  bool is_big_endian = false;

  [[nodiscard]] std::uint64_t bits_at(std::string_view array, std::size_t index) const {
    const std::string_view own = array.substr(index * bytes, bytes);
    return is_big_endian ? big_endian(own) : little_endian(own);
  }

  [[nodiscard]] Integer integer_of(std::uint64_t bits) const {
    const std::size_t unused_bits = 64 - (8 * bytes);
    const std::int64_t extended = static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
    const bool is_negative = kind == 'i' && extended < 0;
    return {is_negative, is_negative ? -static_cast<std::uint64_t>(extended) : bits};
  }

  [[nodiscard]] long double exactly(std::uint64_t bits) const {
    if (kind == 'f') return bytes == sizeof(double) ? std::bit_cast<double>(bits) : float_of(bits);
    const Integer integer = integer_of(bits);
    return (integer.is_negative ? -1.0L : 1.0L) * static_cast<long double>(integer.magnitude);
  }

  /// Rounds the value to the nearest float.
  [[nodiscard]] float float_of(std::uint64_t bits) const {
    if (kind != 'f') {
      const Integer integer = integer_of(bits);
      return (integer.is_negative ? -1.0F : 1.0F) * static_cast<float>(integer.magnitude);
    }
    if (bytes == sizeof(float)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return bytes == sizeof(double) ? static_cast<float>(std::bit_cast<double>(bits)) : from_half(bits);
  }
};

}  // namespace kernelscope
