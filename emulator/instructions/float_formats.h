// Floating-point formats of any size, and rounding into them. This is done in software, since the host's processor has
// arithmetic only for float and double.
#pragma once

#include <cmath>

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// In the order of PTX's .rn, .rz, .rm, .rp and .rna.
enum class Rounding : std::uint8_t { kNearestEven, kTowardZero, kDown, kUp, kNearestAway };

/// `type` is that of one value, not of a pair. A double holds every value of the smaller formats exactly.
double to_double(Word bits, Type type);
/// With `saturates`, what is too large becomes the largest finite value. NaN becomes the NaN that GPUs make.
Word from_double(double value, Type type, Rounding rounding = Rounding::kNearestEven, bool saturates = false);
/// A subnormal value becomes a zero of the same sign, as .ftz asks.
Word flush_to_zero(Word bits, Type type);
/// The exponent that the value is stored with: that of the smallest normal number, if it is subnormal.
int stored_exponent(Word bits, Type type);

/// a + b, rounded to odd: if the sum is inexact, its last bit is 1. Rounding that again to a smaller format gives the
/// same as rounding the exact sum once, which avoids the error of double rounding.
double sum_rounded_to_odd(double a, double b);

/// a + b, rounded to a double.
double rounded_sum(double a, double b, Rounding rounding);

/// The minimum or the maximum as GPUs take it: -0 is less than +0, and a NaN loses to a number.
template <bool IsMax, typename T>
T extreme_of(T a, T b) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, Word>;
  const Bits of_zeros =
      IsMax ? std::bit_cast<Bits>(a) & std::bit_cast<Bits>(b) : std::bit_cast<Bits>(a) | std::bit_cast<Bits>(b);
  const bool is_second = IsMax ? a < b : a > b;
  const T of_numbers = is_second ? b : a;
  const T of_unequal = std::isnan(a) ? b : of_numbers;
  return a == b ? std::bit_cast<T>(of_zeros) : of_unequal;
}

/// Takes .rn, .rz, .rm or .rp; the default is the first.
Rounding take_rounding(Decoder& d);
/// Makes the last operation run while the host's processor rounds that way.
void round_last_op(Decoder& d, Rounding rounding);
/// Each emits an operation on a float or a double. Flushing turns a subnormal value into zero (.ftz). Saturating clamps
/// to 0..1, and turns NaN into 0 (.sat).
void emit_flush(Decoder& d, Value to, Value from);
void emit_saturate(Decoder& d, Value to, Value from);
/// min or max with its .NaN and .xorsign.abs forms, for any format.
void emit_extreme(Decoder& d, bool is_max, bool keeps_nan, bool by_magnitude);

}  // namespace kernelscope::emulator
