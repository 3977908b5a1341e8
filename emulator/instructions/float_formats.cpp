#include "emulator/instructions/float_formats.h"

#include <algorithm>
#include <limits>

namespace kernelscope::emulator {
namespace {

constexpr int kDoubleFraction = 52;
constexpr int kDoubleBias = 1023;

struct Format {
  int exponent_bits;
  int fraction_bits;
  int unused_bits = 0;  // below the fraction: a tf32 sits in a float's 32 bits
  bool has_infinity = true;

  [[nodiscard]] int min_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  [[nodiscard]] Word sign() const { return Word{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] Word largest() const {
    return has_infinity ? (low_bits(exponent_bits) << fraction_bits) - 1 : sign() - 2;
  }
};

Format format_of(Type type) {
  switch (type.kind) {
    case Type::Kind::kBfloat: return {8, 7};
    case Type::Kind::kTf32: return {8, 10, 13};
    case Type::Kind::kE4m3: return {4, 3, 0, false};
    case Type::Kind::kE5m2: return {5, 2};
    default: break;
  }
  if (type.bits == 16) return {5, 10};
  return type.bits == 32 ? Format{8, 23} : Format{11, kDoubleFraction};
}

bool rounds_away(Rounding rounding, bool is_negative, Word kept, Word dropped, Word half) {
  switch (rounding) {
    case Rounding::kNearestEven: return dropped > half || (dropped == half && kept % 2 == 1);
    case Rounding::kNearestAway: return dropped >= half;
    case Rounding::kDown: return dropped != 0 && is_negative;
    case Rounding::kUp: return dropped != 0 && !is_negative;
    default: return false;
  }
}

/// The exact sum lies between a + b and this double. They are the same if the sum is exact.
double other_neighbor(double a, double b) {
  // Knuth's two-sum gives the rounding error exactly.
  const double sum = a + b;
  const double part_of_b = sum - a;
  const double error = (a - (sum - part_of_b)) + (b - part_of_b);
  if (!std::isfinite(sum) || error == 0) return sum;
  return std::nextafter(sum, std::copysign(std::numeric_limits<double>::infinity(), error));
}

}  // namespace

int stored_exponent(Word bits, Type type) {
  const Format format = format_of(type);
  const auto field =
      static_cast<int>((bits >> (format.fraction_bits + format.unused_bits)) & low_bits(format.exponent_bits));
  return std::max(field - 1, 0) + format.min_exponent();
}

double to_double(Word bits, Type type) {
  if (type == kF64) return std::bit_cast<double>(bits);
  if (type == kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const Format format = format_of(type);
  const Word magnitude = (bits >> format.unused_bits) & (format.sign() - 1);
  const Word leading_one = magnitude >> format.fraction_bits != 0 ? Word{1} << format.fraction_bits : 0;
  const auto unit = std::bit_cast<double>(
      static_cast<Word>(stored_exponent(bits, type) - format.fraction_bits + kDoubleBias) << kDoubleFraction);
  double value = static_cast<double>((magnitude & low_bits(format.fraction_bits)) | leading_one) * unit;
  if (magnitude > format.largest()) {
    const bool is_infinite = format.has_infinity && magnitude == format.largest() + 1;
    value = is_infinite ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  return ((bits >> format.unused_bits) & format.sign()) != 0 ? -value : value;
}

Word from_double(double value, Type type, Rounding rounding, bool saturates) {
  const auto bits = std::bit_cast<Word>(value);
  if (type == kF64) return bits;
  const Format format = format_of(type);
  if (std::isnan(value)) return (format.sign() - 1) << format.unused_bits;
  const bool is_negative = std::signbit(value);
  const int exponent = stored_exponent(bits, kF64);
  const Word significand = (bits & low_bits(kDoubleFraction)) | (std::isnormal(value) ? Word{1} << kDoubleFraction : 0);
  // A subnormal result has fewer bits to keep.
  const int dropped_bits =
      std::min(kDoubleFraction - format.fraction_bits + std::max(format.min_exponent() - exponent, 0), 62);
  const Word kept = significand >> dropped_bits;
  // The leading one adds to the exponent's field, and so does a carry out of the fraction.
  Word magnitude =
      (static_cast<Word>(std::max(exponent - format.min_exponent(), 0)) << format.fraction_bits) + kept +
      rounds_away(rounding, is_negative, kept, significand & low_bits(dropped_bits), Word{1} << (dropped_bits - 1));
  if (magnitude > format.largest()) {
    const bool overflows = std::isinf(value) || rounds_away(rounding, is_negative, 0, 2, 1);
    magnitude = format.largest() + static_cast<Word>(overflows && !saturates);
  }
  return (magnitude | (is_negative ? format.sign() : 0)) << format.unused_bits;
}

Word flush_to_zero(Word bits, Type type) {
  const Format format = format_of(type);
  const bool is_subnormal =
      ((bits >> (format.fraction_bits + format.unused_bits)) & low_bits(format.exponent_bits)) == 0;
  return is_subnormal ? bits & (format.sign() << format.unused_bits) : bits;
}

double sum_rounded_to_odd(double a, double b) {
  const double sum = a + b;
  const double other = other_neighbor(a, b);
  return std::bit_cast<Word>(sum) % 2 == 1 ? sum : other;
}

double rounded_sum(double a, double b, Rounding rounding) {
  const double sum = a + b;
  const double other = other_neighbor(a, b);
  if (rounding == Rounding::kTowardZero) return std::abs(other) < std::abs(sum) ? other : sum;
  if (rounding == Rounding::kDown) return std::min(sum, other);
  return rounding == Rounding::kUp ? std::max(sum, other) : sum;
}

}  // namespace kernelscope::emulator
