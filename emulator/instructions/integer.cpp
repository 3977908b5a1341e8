// Integer arithmetic.
#include <algorithm>
#include <limits>

#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using Inputs = Decoder::Inputs;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

/// For the operations whose low bits are the same with or without a sign.
template <typename Function>
Handler wrapping(Type type, Function function) {
  return type.is_wide() ? lanewise<Word(Word, Word)>(function) : lanewise<uint32_t(uint32_t, uint32_t)>(function);
}

template <typename Function>
void emit_with_sign(Decoder& d, Function function) {
  const Type type = d.type();
  const Handler narrow = type.is_signed() ? lanewise<int32_t(int32_t, int32_t)>(function)
                                          : lanewise<uint32_t(uint32_t, uint32_t)>(function);
  const Handler wide =
      type.is_signed() ? lanewise<int64_t(int64_t, int64_t)>(function) : lanewise<Word(Word, Word)>(function);
  d.emit(type.is_wide() ? wide : narrow, {d.target(type), d.extended_source(1, type), d.extended_source(2, type)});
}

Word saturated(int64_t value) {
  return std::clamp<int64_t>(value, std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max());
}

Wide widened(Word value, Type type) { return type.is_signed() ? Wide{static_cast<int64_t>(value)} : Wide{value}; }

Word high_product(Word a, Word b, Type type) {
  return static_cast<Word>(
      (static_cast<UnsignedWide>(widened(a, type)) * static_cast<UnsignedWide>(widened(b, type))) >> type.bits);
}

/// Adds or subtracts with the carry flag, as numbers of more than 64 bits need. The hardware subtracts by adding the
/// complement and one, so after a subtraction the flag is set when there was no borrow.
void emit_with_carry(Decoder& d, Value a, Value b, bool subtracts, bool sets_carry) {
  const bool uses_carry = d.name().ends_with('c');
  const Value result = d.target(d.type());
  const Value carry{kCarry, kPredicate};
  d.emit_action([=](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      const Word kept = low_bits(result.type.bits);
      const Word second = subtracts ? ~warp.read(b, lane) : warp.read(b, lane);
      const Word carried = uses_carry ? warp.read(carry, lane) : static_cast<Word>(subtracts);
      const UnsignedWide sum = UnsignedWide{warp.read(a, lane) & kept} + (second & kept) + carried;
      warp.write(result, lane, static_cast<Word>(sum));
      if (sets_carry) warp.write(carry, lane, static_cast<Word>(sum >> result.type.bits));
    });
  });
}

void decode_add_or_sub(Decoder& d) {
  const Type type = d.type();
  const bool subtracts = d.name().starts_with("sub");
  const Value a = d.source(1, type);
  const Value b = d.source(2, type);
  if (const bool sets_carry = d.take("cc"); sets_carry || d.name().ends_with('c')) {
    emit_with_carry(d, a, b, subtracts, sets_carry);
  } else if (type == kS32 && d.take("sat")) {
    d.emit_scalar(d.target(type), {a, b}, [=](const Inputs& in) {
      return saturated(static_cast<int64_t>(subtracts ? in[0] - in[1] : in[0] + in[1]));
    });
  } else {
    d.emit(subtracts ? wrapping(type, std::minus()) : wrapping(type, std::plus()), {d.target(type), a, b});
  }
}

enum Part : std::uint8_t { kLow, kHigh, kWhole };

Type product_type(const Decoder& d, int part) {
  return part == kWhole ? d.type().with_bits(2 * d.type().bits) : d.type();
}

void emit_product(Decoder& d, int part, Value product) {
  const Type type = d.type();
  if (d.name().ends_with("24")) {
    d.require(type.bits == 32 && part != kWhole);
    d.emit_scalar(product, {d.source(1, type), d.source(2, type)}, [=](const Inputs& in) {
      return (extend(in[0], type.with_bits(24)) * extend(in[1], type.with_bits(24))) >> (part == kHigh ? 16 : 0);
    });
  } else if (part == kLow) {
    d.emit(wrapping(type, std::multiplies()), {product, d.source(1, type), d.source(2, type)});
  } else if (part == kWhole && type.bits < 32) {
    d.emit(wrapping(type, std::multiplies()), {product, d.extended_source(1, type), d.extended_source(2, type)});
  } else if (type.bits == 32) {
    constexpr auto kWholeProduct = [](auto a, auto b) { return static_cast<Word>(a) * static_cast<Word>(b); };
    constexpr auto kHighHalf = [](auto a, auto b) { return (static_cast<Word>(a) * static_cast<Word>(b)) >> 32U; };
    const Handler whole = type.is_signed() ? lanewise<Word(int32_t, int32_t)>(kWholeProduct)
                                           : lanewise<Word(uint32_t, uint32_t)>(kWholeProduct);
    const Handler high = type.is_signed() ? lanewise<uint32_t(int32_t, int32_t)>(kHighHalf)
                                          : lanewise<uint32_t(uint32_t, uint32_t)>(kHighHalf);
    d.emit(part == kWhole ? whole : high, {product, d.source(1, type), d.source(2, type)});
  } else {
    d.emit_scalar(product, {d.source(1, type), d.source(2, type)},
                  [=](const Inputs& in) { return high_product(in[0], in[1], type); });
  }
}

void decode_mul(Decoder& d) {
  const int part = d.take_one({"lo", "hi", "wide"});
  emit_product(d, part, d.target(product_type(d, part)));
}

void decode_mad(Decoder& d) {
  const int part = d.take_one({"lo", "hi", "wide"});
  const Type type = product_type(d, part);
  const bool sets_carry = d.take("cc");
  const Value addend = d.source(3, type);
  if (part == kLow && d.name() == "mad" && !sets_carry && !type.is_wide()) {
    d.emit(lanewise<uint32_t(uint32_t, uint32_t, uint32_t)>(
               [](uint32_t a, uint32_t b, uint32_t c) { return (a * b) + c; }),
           {d.target(type), d.source(1, type), d.source(2, type), addend});
    return;
  }
  const Value product = d.temporary(type);
  emit_product(d, part, product);
  if (sets_carry || d.name() == "madc") {
    d.require(part != kWhole);
    emit_with_carry(d, product, addend, false, sets_carry);
  } else if (type == kS32 && part == kHigh && d.take("sat")) {
    d.emit_scalar(d.target(type), {product, addend},
                  [](const Inputs& in) { return saturated(static_cast<int64_t>(in[0] + in[1])); });
  } else {
    d.emit(wrapping(type, std::plus()), {d.target(type), product, addend});
  }
}

/// Processors have no vector division of integers, but doubles divide those of 32 bits exactly. A GPU does not trap on
/// a division by zero: it gives all ones.
template <bool IsRemainder>
struct Divide {
  template <typename T>
  T operator()(T a, T b) const {
    using Unsigned = std::make_unsigned_t<T>;
    const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);  // the most negative value would overflow
    const T divisor = b == 0 || negates ? 1 : b;
    Unsigned quotient = 0;
    if constexpr (sizeof(T) == 4) {
      quotient = static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
    } else {
      quotient = a / divisor;
    }
    quotient = negates ? -quotient : quotient;
    const Unsigned result = IsRemainder ? a - (quotient * b) : quotient;
    return static_cast<T>(b == 0 ? ~Unsigned{0} : result);
  }
};

void decode_min_or_max(Decoder& d) {
  const bool is_min = d.name() == "min";
  if (const bool clamps = d.take("relu"); clamps || d.type().count == 2) {
    d.require(!d.type().is_wide());
    d.emit_scalar(d.type(), {d.type(), d.type()}, [=, type = d.type(), name = d.name()](const Inputs& in) {
      Word packed = 0;
      for (int shift = 0; shift < 32; shift += type.bits) {
        const auto a = static_cast<int64_t>(extend(in[0] >> shift, type.element()));
        const auto b = static_cast<int64_t>(extend(in[1] >> shift, type.element()));
        const int64_t extreme = is_min ? std::min(a, b) : std::max(a, b);
        const int64_t value = name == "add" ? a + b : extreme;
        packed |= ((clamps ? std::max<int64_t>(value, 0) : value) & low_bits(type.bits)) << shift;
      }
      return packed;
    });
  } else if (is_min) {
    emit_with_sign(d, [](auto a, auto b) { return a < b ? a : b; });
  } else {
    emit_with_sign(d, [](auto a, auto b) { return a > b ? a : b; });
  }
}

void decode_neg(Decoder& d) {
  d.emit(wrapping(d.type(), std::minus()), {d.target(d.type()), d.constant(0, d.type()), d.source(1, d.type())});
}

void decode_abs(Decoder& d) {
  constexpr auto kMagnitude = [](auto a) {
    const auto bits = static_cast<std::make_unsigned_t<decltype(a)>>(a);
    return a < 0 ? -bits : bits;
  };
  d.emit(d.type().is_wide() ? lanewise<Word(int64_t)>(kMagnitude) : lanewise<uint32_t(int32_t)>(kMagnitude),
         {d.target(d.type()), d.extended_source(1, d.type())});
}

void decode_sad(Decoder& d) {
  d.emit_scalar(d.type(), {d.type(), d.type(), d.type()}, [type = d.type()](const Inputs& in) {
    return in[2] + (widened(in[0], type) < widened(in[1], type) ? in[1] - in[0] : in[0] - in[1]);
  });
}

void decode_dot_product(Decoder& d) {
  const int count = d.name() == "dp4a" ? 4 : 2;
  const int skipped = count == 2 ? 16 * d.take_one({"lo", "hi"}) : 0;
  const Type first = d.types()[0].with_bits(32 / count);
  const Type second = d.types()[1].with_bits(8);
  d.emit_scalar(kB32, {kB32, kB32, kB32}, [=](const Inputs& in) {
    Word sum = in[2];
    for (int i = 0; i < count; ++i)
      sum += extend(in[0] >> (first.bits * i), first) * extend(in[1] >> (skipped + (8 * i)), second);
    return sum;
  });
}

}  // namespace

Family integer_instructions() {
  return {{"add", decode_add_or_sub, kIntegers},
          {"addc", decode_add_or_sub, kIntegers},
          {"sub", decode_add_or_sub, kIntegers},
          {"subc", decode_add_or_sub, kIntegers},
          {"mul", decode_mul, kIntegers},
          {"mul24", decode_mul, kIntegers},
          {"mad", decode_mad, kIntegers},
          {"madc", decode_mad, kIntegers},
          {"mad24", decode_mad, kIntegers},
          {"div", [](Decoder& d) { emit_with_sign(d, Divide<false>()); }, kIntegers},
          {"rem", [](Decoder& d) { emit_with_sign(d, Divide<true>()); }, kIntegers},
          {"min", decode_min_or_max, kIntegers | kIntegerPairs},
          {"max", decode_min_or_max, kIntegers | kIntegerPairs},
          {"add", decode_min_or_max, kIntegerPairs},  // it shares their loop over the pair
          {"neg", decode_neg, kIntegers},
          {"abs", decode_abs, kIntegers},
          {"sad", decode_sad, kIntegers},
          {"dp4a", decode_dot_product, kIntegers, 2},
          {"dp2a", decode_dot_product, kIntegers, 2}};
}

}  // namespace kernelscope::emulator
