// NumPy's array file.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

/// What to do with integers that a float cannot hold exactly.
enum class LargeIntegers : std::uint8_t { kRefused, kRounded };

/// Booleans, integers and floats of up to 64 bits, in either byte order and in C or Fortran order. Doubles are
/// rounded.
Array decode_npy(std::string_view bytes, LargeIntegers large = LargeIntegers::kRefused,
                 std::size_t max_values = SIZE_MAX);
/// The same, but integers of 0 or more that a float would round give a WholeArray.
Data decode_npy_exactly(std::string_view bytes);
/// The same, in its own type.
TypedArray decode_typed_npy(std::string_view bytes, std::size_t max_values = SIZE_MAX);
std::uint64_t bits_at(const TypedArray& array, std::size_t index);
long double value_at(const TypedArray& array, std::size_t index);
/// As NumPy calls it, such as "int64".
std::string type_name(const TypedArray& array);

std::string encode_npy(const TypedArray& array);
/// As float32.
std::string encode_npy(const Array& array);
/// As uint32 or uint64.
std::string encode_npy(const WholeArray& array);

}  // namespace kernelscope
