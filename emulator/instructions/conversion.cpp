// cvt, between any two types. The conversions that ordinary C++ needs have vector code, and the rest go lane by lane.
#include <algorithm>
#include <limits>

#include "emulator/instructions/float_formats.h"
#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using Inputs = Decoder::Inputs;

bool is_native(Type type) { return type == kF32 || type == kF64; }
Word largest_of(Type type) { return low_bits(type.is_signed() ? type.bits - 1 : type.bits); }
int64_t smallest_of(Type type) { return type.is_signed() ? static_cast<int64_t>(~largest_of(type)) : 0; }

Word clamped(Word value, Type from, Type to) {
  const bool is_negative = from.is_signed() && static_cast<int64_t>(value) < 0;
  return is_negative ? std::max(static_cast<int64_t>(value), smallest_of(to)) : std::min(value, largest_of(to));
}

void integer_to_integer(Decoder& d, Type to, Type from) {
  if (d.take("sat")) {
    d.emit_scalar(to, {from}, [=](const Inputs& in) { return clamped(in[0], from, to); });
  } else {
    d.emit_move(d.target(to), d.source(1, from));
  }
}

template <typename Float>
Handler integer_to(Type from) {
  constexpr std::identity kCopy;
  if (from.is_wide()) return from.is_signed() ? lanewise<Float(int64_t)>(kCopy) : lanewise<Float(Word)>(kCopy);
  // A conversion through a wider integer rounds only once, whichever instructions the compiler picks for it.
  return from.is_signed() ? lanewise<Float(int32_t)>(kCopy)
                          : lanewise<Float(uint32_t)>([](uint32_t value) { return int64_t{value}; });
}

void integer_to_float(Decoder& d, Type to, Type from) {
  const Rounding rounding = take_rounding(d);
  const bool saturates = d.take("sat");
  d.take("ftz");
  if (is_native(to) && rounding == Rounding::kNearestEven && !saturates) {
    d.emit(to == kF64 ? integer_to<double>(from) : integer_to<float>(from), {d.target(to), d.extended_source(1, from)});
    return;
  }
  d.require(to.count == 1);
  d.emit_scalar(to, {from}, [=](const Inputs& in) {
    const Word upper = in[0] & ~low_bits(32);
    const double high =
        from.is_signed() ? static_cast<double>(static_cast<int64_t>(upper)) : static_cast<double>(upper);
    const auto low = static_cast<double>(in[0] - upper);
    const double value = to == kF64 ? rounded_sum(high, low, rounding) : sum_rounded_to_odd(high, low);
    return from_double(saturates ? std::clamp(value, 0.0, 1.0) : value, to, rounding);
  });
}

template <typename T>
Handler rounder(Rounding rounding) {
  switch (rounding) {
    case Rounding::kNearestEven: return lanewise<T(T)>([](T value) { return std::nearbyint(value); });
    case Rounding::kTowardZero: return lanewise<T(T)>([](T value) { return std::trunc(value); });
    case Rounding::kDown: return lanewise<T(T)>([](T value) { return std::floor(value); });
    default: return lanewise<T(T)>([](T value) { return std::ceil(value); });
  }
}

/// The source as a float or a double, flushed to zero if that is asked for.
Value native_source(Decoder& d, Type from, bool flushes) {
  d.require(from.count == 1);
  const Value given = d.source(1, from);
  if (from == kF64 || (from == kF32 && !flushes)) return given;
  const Value prepared = d.temporary(kF32);
  if (from == kF32) {
    emit_flush(d, prepared, given);
  } else {
    d.emit_scalar(prepared, {given}, [=](const Inputs& in) {
      return from == kBf16 ? in[0] << 16U : from_double(to_double(in[0], from), kF32);
    });
  }
  return prepared;
}

Value rounded_to_whole(Decoder& d, Value value, Rounding rounding) {
  const Value whole = d.temporary(value.type);
  d.emit(value.type == kF64 ? rounder<double>(rounding) : rounder<float>(rounding), {whole, value});
  return whole;
}

/// What does not fit is clamped, and NaN gives 0.
template <typename Integer>
Handler truncate_float() {
  return lanewise<Integer(float)>([](float value) {
    using Limits = std::numeric_limits<Integer>;
    constexpr auto kBeyond = static_cast<float>(Limits::max());  // it rounds up to a power of two
    const float least = value < static_cast<float>(Limits::min()) ? static_cast<float>(Limits::min()) : value;
    const auto whole = static_cast<Integer>(least < kBeyond ? least : 0);
    return value >= kBeyond ? Limits::max() : whole;
  });
}

void float_to_integer(Decoder& d, Type to, Type from) {
  const auto rounding = static_cast<Rounding>(d.take_one({"rni", "rzi", "rmi", "rpi"}));
  d.take("sat");
  Value value = native_source(d, from, d.take("ftz"));
  if (rounding != Rounding::kTowardZero) value = rounded_to_whole(d, value, rounding);
  if (value.type == kF32 && to.bits == 32) {
    d.emit(to.is_signed() ? truncate_float<int32_t>() : truncate_float<uint32_t>(), {d.target(to), value});
    return;
  }
  d.emit_scalar(d.target(to), {value}, [=, type = value.type](const Inputs& in) -> Word {
    const double number = to_double(in[0], type);
    if (std::isnan(number)) return from == kF64 || to.is_wide() ? Word{1} << (to.bits - 1) : 0;
    if (number >= static_cast<double>(largest_of(to))) return largest_of(to);
    if (number <= static_cast<double>(smallest_of(to))) return smallest_of(to);
    return number < 0 ? static_cast<Word>(static_cast<int64_t>(number)) : static_cast<Word>(number);
  });
}

void native_to_native(Decoder& d, Type to, Value value, Rounding rounding, bool flushes) {
  const Value result = d.target(to);
  constexpr std::identity kCopy;
  if (to == value.type) {
    // It is an instruction like any other, so it does not keep a NaN's bits.
    constexpr auto kCanonical = [](float number) {
      return std::isnan(number) ? std::bit_cast<float>(0x7FFFFFFF) : number;
    };
    d.emit(to == kF32 ? lanewise<float(float)>(kCanonical) : lanewise<Word(Word)>(kCopy), {result, value});
  } else {
    d.emit(to == kF64 ? lanewise<double(float)>(kCopy) : lanewise<float(double)>(kCopy), {result, value});
    round_last_op(d, rounding);
    if (flushes && to == kF32) emit_flush(d, result, result);
  }
  if (d.take("sat")) emit_saturate(d, result, result);
}

/// `sources` are a pair in one register, or one or two single values, of which the first goes into the upper half.
void to_small_float(Decoder& d, Type to, const std::vector<Value>& sources, Rounding rounding) {
  const bool is_relu = d.take("relu");
  const bool is_finite = d.take("satfinite");
  const bool saturates = d.take("sat");
  const Type from = sources[0].type;
  d.emit_scalar(d.target(to), sources, [=](const Inputs& in) {
    Word packed = 0;
    for (int i = 0; i < to.count; ++i) {
      double value = to_double(from.count == 2 ? in[0] >> (i * from.bits) : in[to.count - 1 - i], from.element());
      if (saturates) value = value > 0 ? std::min(value, 1.0) : 0;
      if (is_relu && value <= 0) value = 0;
      packed |= from_double(value, to.element(), rounding, is_finite) << (i * to.bits);
    }
    // Two conversions keep the top bits of a NaN.
    if (from == kF64 && std::isnan(to_double(packed, to))) {
      const Word infinity = from_double(INFINITY, to);
      const int fraction_bits = std::countr_zero(infinity);
      return (in[0] >> 48U & 0x8000U) | infinity | (Word{1} << (fraction_bits - 1)) |
             ((in[0] >> (52 - fraction_bits)) & low_bits(fraction_bits));
    }
    if (rounding == Rounding::kNearestAway && std::isnan(to_double(in[0], from))) return in[0] & ~low_bits(13);
    return packed;
  });
}

void float_to_float(Decoder& d, Type to, Type from) {
  const Rounding rounding = to.kind == Type::Kind::kTf32 && d.take("rna") ? Rounding::kNearestAway : take_rounding(d);
  if (to.count == 2) {
    d.require(to.bits <= 16);
    to_small_float(d, to,
                   from.count == 2 ? std::vector{d.source(1, from)} : std::vector{d.source(1, from), d.source(2, from)},
                   rounding);
    return;
  }
  const bool flushes = d.take("ftz");
  Value value = native_source(d, from, flushes);
  if (const int whole = d.take_any({"rni", "rzi", "rmi", "rpi"}); whole >= 0)
    value = rounded_to_whole(d, value, static_cast<Rounding>(whole));
  if (to == kF32 && from == kBf16) {
    d.emit_move(d.target(to), value);  // it is only a shift
    return;
  }
  is_native(to) ? native_to_native(d, to, value, rounding, flushes) : to_small_float(d, to, {value}, rounding);
}

/// Clamps two integers and packs them, above the low bits of a third if they leave room.
void decode_pack(Decoder& d) {
  const Type to = d.types()[0];
  d.require(d.take("sat") && to.is_integer() && to.bits <= 16);
  const auto pack = [=](const Inputs& in) {
    const auto field = [&](Word value) { return clamped(value, kS32, to) & low_bits(to.bits); };
    return (in[2] << (2 * to.bits)) | (field(in[0]) << to.bits) | field(in[1]);
  };
  to.bits == 16 ? d.emit_scalar(kB32, {kS32, kS32}, pack) : d.emit_scalar(kB32, {kS32, kS32, kB32}, pack);
}

void decode_cvt(Decoder& d) {
  d.require(d.types().size() >= 2);
  if (d.take("pack")) {
    decode_pack(d);
    return;
  }
  const Type to = d.types()[0];
  const Type from = d.types()[1];
  const auto is_number = [](Type type) { return type.is_float() || (type.is_integer() && type.count == 1); };
  d.require(d.types().size() == 2 && is_number(to) && is_number(from));
  if (from.is_integer()) {
    to.is_integer() ? integer_to_integer(d, to, from) : integer_to_float(d, to, from);
  } else {
    to.is_integer() ? float_to_integer(d, to, from) : float_to_float(d, to, from);
  }
}

}  // namespace

Family conversion_instructions() { return {{"cvt", decode_cvt}}; }

}  // namespace kernelscope::emulator
