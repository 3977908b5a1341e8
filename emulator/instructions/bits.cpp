// Logic, shifts and bit fields.
#include <algorithm>

#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using Inputs = Decoder::Inputs;

template <typename Function>
void emit_logic(Decoder& d, TruthTable table, Value second) {
  const Type type = d.type();
  const Handler on_bits =
      type.is_wide() ? lanewise<Word(Word, Word)>(Function()) : lanewise<uint32_t(uint32_t, uint32_t)>(Function());
  d.emit(type.is_predicate() ? combine_predicates : on_bits, {d.target(type), d.source(1, type), second}, table);
}

template <typename Function, TruthTable Table>
void decode_logic(Decoder& d) {
  emit_logic<Function>(d, Table, d.source(2, d.type()));
}

void decode_not(Decoder& d) { emit_logic<std::bit_xor<>>(d, kJustOne, d.constant(~Word{0}, d.type())); }

void decode_cnot(Decoder& d) {
  d.emit_scalar(d.type(), {d.type()}, [](const Inputs& in) { return in[0] == 0; });
}

void decode_lop3(Decoder& d) {
  // Each row of the truth table picks out the bits where the three sources have that row's values.
  constexpr auto kLookUp = [](uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
    const auto row = [&](unsigned bit) { return -((table >> bit) & 1U); };
    const auto rows = [&](unsigned first) {
      return (~b & ((~c & row(first)) | (c & row(first + 1)))) | (b & ((~c & row(first + 2)) | (c & row(first + 3))));
    };
    return (~a & rows(0)) | (a & rows(4));
  };
  d.emit(lanewise<uint32_t(uint32_t, uint32_t, uint32_t, uint32_t)>(kLookUp),
         {d.target(kB32), d.source(1, kB32), d.source(2, kB32), d.source(3, kB32), d.source(4, kB32)});
}

// Unlike in C++, a shift by the width or more is defined: every bit is shifted out.

void decode_shl(Decoder& d) {
  constexpr auto kShift = [](auto a, uint32_t count) {
    return count < 8 * sizeof(a) ? a << (count % (8 * sizeof(a))) : 0;
  };
  d.emit(d.type().is_wide() ? lanewise<Word(Word, uint32_t)>(kShift) : lanewise<uint32_t(uint32_t, uint32_t)>(kShift),
         {d.target(d.type()), d.source(1, d.type()), d.source(2, kU32)});
}

void decode_shr(Decoder& d) {
  constexpr auto kShift = [](auto a, uint32_t count) {
    constexpr uint32_t kLast = (8 * sizeof(a)) - 1;
    return std::is_signed_v<decltype(a)> || count <= kLast ? a >> (count < kLast ? count : kLast) : 0;
  };
  const Type type = d.type();
  const Handler narrow =
      type.is_signed() ? lanewise<int32_t(int32_t, uint32_t)>(kShift) : lanewise<uint32_t(uint32_t, uint32_t)>(kShift);
  const Handler wide =
      type.is_signed() ? lanewise<int64_t(int64_t, uint32_t)>(kShift) : lanewise<Word(Word, uint32_t)>(kShift);
  d.emit(type.is_wide() ? wide : narrow, {d.target(type), d.extended_source(1, type), d.source(2, kU32)});
}

/// A funnel shift takes 32 bits out of a pair of registers. With both the same, it rotates.
void decode_shf(Decoder& d) {
  constexpr auto kFunnel = [](uint32_t low, uint32_t high, uint32_t count, uint32_t form) {
    const uint32_t limited = (form & 1U) != 0 ? std::min(count, 32U) : count % 32;
    return ((Word{high} << 32U) | low) >> ((form & 2U) != 0 ? 32 - limited : limited);
  };
  const int form = d.take_one({"wrap", "clamp"}) + (2 * d.take_one({"r", "l"}));
  d.emit(lanewise<uint32_t(uint32_t, uint32_t, uint32_t, uint32_t)>(kFunnel),
         {d.target(kB32), d.source(1, kB32), d.source(2, kB32), d.source(3, kB32), d.constant(form)});
}

void decode_prmt(Decoder& d) {
  // Each named mode is a choice among four fixed selectors.
  static constexpr std::array<Word, 6> kSelectors{0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                                  0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  constexpr auto kPermute = [](uint32_t low, uint32_t high, uint32_t selector) {
    const auto byte = [&](unsigned place) {
      const uint32_t choice = selector >> (4 * place);
      const uint32_t picked = (((choice & 4U) != 0 ? high : low) >> (8 * (choice & 3U))) & 0xFFU;
      return ((choice & 8U) != 0 ? (picked >> 7U) * 0xFFU : picked) << (8 * place);
    };
    return byte(0) | byte(1) | byte(2) | byte(3);
  };
  Value selector = d.source(3, kB32);
  if (const int mode = d.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}); mode >= 0) {
    const Value choice = std::exchange(selector, d.temporary(kB32));
    d.emit_scalar(selector, {choice}, [=](const Inputs& in) { return kSelectors.at(mode) >> (16 * (in[0] % 4)); });
  }
  d.emit(lanewise<uint32_t(uint32_t, uint32_t, uint32_t)>(kPermute),
         {d.target(kB32), d.source(1, kB32), d.source(2, kB32), selector});
}

void decode_popc(Decoder& d) {
  // Adding neighbouring bits, then pairs and so on can be vectorised, whereas the processor's popcount instruction
  // cannot.
  constexpr auto kCount = [](uint32_t bits) {
    bits -= (bits >> 1U) & 0x55555555U;
    bits = (bits & 0x33333333U) + ((bits >> 2U) & 0x33333333U);
    return (((bits + (bits >> 4U)) & 0x0F0F0F0FU) * 0x01010101U) >> 24U;
  };
  if (d.type().bits == 32) {
    d.emit(lanewise<uint32_t(uint32_t)>(kCount), {d.target(kU32), d.source(1, kB32)});
    return;
  }
  d.emit_scalar(kU32, {d.type()}, [](const Inputs& in) { return std::popcount(in[0]); });
}

void decode_clz(Decoder& d) {
  d.emit_scalar(kU32, {d.type()},
                [bits = d.type().bits](const Inputs& in) { return std::countl_zero(in[0]) - 64 + bits; });
}

void decode_bfind(Decoder& d) {
  d.emit_scalar(kU32, {d.type()}, [type = d.type(), counts_from_top = d.take("shiftamt")](const Inputs& in) {
    const int top = 63 - std::countl_zero(type.is_signed() && static_cast<int64_t>(in[0]) < 0 ? ~in[0] : in[0]);
    return counts_from_top && top >= 0 ? type.bits - 1 - top : top;
  });
}

void decode_brev(Decoder& d) {
  d.emit_scalar(d.type(), {d.type()}, [bits = d.type().bits](const Inputs& in) {
    Word word = __builtin_bswap64(in[0]);
    word = ((word & 0xF0F0'F0F0'F0F0'F0F0) >> 4U) | ((word & 0x0F0F'0F0F'0F0F'0F0F) << 4U);
    word = ((word & 0xCCCC'CCCC'CCCC'CCCC) >> 2U) | ((word & 0x3333'3333'3333'3333) << 2U);
    word = ((word & 0xAAAA'AAAA'AAAA'AAAA) >> 1U) | ((word & 0x5555'5555'5555'5555) << 1U);
    return word >> (64 - bits);
  });
}

void decode_bfe(Decoder& d) {
  constexpr auto kField = [](uint32_t bits, uint32_t start, uint32_t length) {
    const uint32_t shifted = (start & 0xFFU) < 32 ? bits >> (start % 32) : 0;
    return (length & 0xFFU) < 32 ? shifted & ~(~0U << (length % 32)) : shifted;
  };
  if (d.type() == kU32) {
    d.emit(lanewise<uint32_t(uint32_t, uint32_t, uint32_t)>(kField),
           {d.target(kU32), d.source(1, kU32), d.source(2, kU32), d.source(3, kU32)});
    return;
  }
  d.emit_scalar(d.type(), {d.type(), kU32, kU32}, [type = d.type()](const Inputs& in) -> Word {
    const auto start = static_cast<int>(in[1] & 0xFFU);
    const auto length = static_cast<int>(in[2] & 0xFFU);
    const int kept = std::clamp(type.bits - start, 0, length);
    const Word field = kept == 0 ? 0 : (in[0] >> start) & low_bits(kept);
    const bool is_negative =
        type.is_signed() && length > 0 && ((in[0] >> std::min(start + length - 1, type.bits - 1)) & 1U) != 0;
    return is_negative ? field | ~low_bits(kept) : field;
  });
}

void decode_bfi(Decoder& d) {
  d.emit_scalar(d.type(), {d.type(), d.type(), kU32, kU32}, [](const Inputs& in) {
    const Word start = in[2] & 0xFFU;
    if (start >= 64) return in[1];
    const Word field = low_bits(static_cast<int>(in[3] & 0xFFU)) << start;
    return (in[1] & ~field) | ((in[0] << start) & field);
  });
}

int field_size(Word size, bool clamps) { return static_cast<int>(clamps ? std::min<Word>(size, 32) : size % 32); }

void decode_bmsk(Decoder& d) {
  d.emit_scalar(kB32, {kB32, kB32}, [clamps = d.take_one({"wrap", "clamp"}) == 1](const Inputs& in) {
    return low_bits(field_size(in[1], clamps)) << field_size(in[0], clamps);
  });
}

void decode_szext(Decoder& d) {
  d.emit_scalar(d.type(), {d.type(), kU32},
                [is_signed = d.type().is_signed(), clamps = d.take_one({"wrap", "clamp"}) == 1](const Inputs& in) {
                  const int size = field_size(in[1], clamps);
                  const bool is_negative = is_signed && size > 0 && ((in[0] >> (size - 1)) & 1U) != 0;
                  return is_negative ? in[0] | ~low_bits(size) : in[0] & low_bits(size);
                });
}

/// Finds the n-th set bit, upwards or downwards from a starting bit.
void decode_fns(Decoder& d) {
  d.emit_scalar(kB32, {kB32, kU32, kS32}, [](const Inputs& in) {
    const auto wanted = static_cast<int64_t>(in[2]);
    int64_t left = std::max<int64_t>(std::abs(wanted), 1);
    for (Word bit = in[1]; bit < 32; bit += wanted < 0 ? -1 : 1) {
      if (((in[0] >> bit) & 1U) != 0 && --left == 0) return bit;
      if (wanted == 0) break;
    }
    return ~Word{0};
  });
}

}  // namespace

Family bit_instructions() {
  return {{"and", decode_logic<std::bit_and<>, kBoth>, kIntegers | kPredicates},
          {"or", decode_logic<std::bit_or<>, kEither>, kIntegers | kPredicates},
          {"xor", decode_logic<std::bit_xor<>, kJustOne>, kIntegers | kPredicates},
          {"not", decode_not, kIntegers | kPredicates},
          {"cnot", decode_cnot, kIntegers},
          {"lop3", decode_lop3, kIntegers},
          {"shl", decode_shl, kIntegers},
          {"shr", decode_shr, kIntegers},
          {"shf", decode_shf, kIntegers},
          {"prmt", decode_prmt, kIntegers},
          {"popc", decode_popc, kIntegers},
          {"clz", decode_clz, kIntegers},
          {"bfind", decode_bfind, kIntegers},
          {"brev", decode_brev, kIntegers},
          {"bfe", decode_bfe, kIntegers},
          {"bfi", decode_bfi, kIntegers},
          {"bmsk", decode_bmsk, kIntegers},
          {"szext", decode_szext, kIntegers},
          {"fns", decode_fns, kIntegers}};
}

}  // namespace kernelscope::emulator
