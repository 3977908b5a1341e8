// NumPy's array file.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

/// Those that a float cannot hold exactly.
enum class LargeIntegers : std::uint8_t { kRefused, kRounded };

/// Booleans, integers and floats of up to 64 bits, in either byte order and in C or Fortran order. Doubles are
/// rounded.
Array decode_npy(std::string_view bytes, LargeIntegers large = LargeIntegers::kRefused);
/// The same, but integers of 0 or more that a float would round give a WholeArray.
Data decode_npy_exactly(std::string_view bytes);
/// As float32.
std::string encode_npy(const Array& array);
/// As uint32 or uint64.
std::string encode_npy(const WholeArray& array);

}  // namespace kernelscope
