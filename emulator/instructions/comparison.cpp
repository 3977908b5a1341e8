// Comparisons, and the choice between two values.
#include "emulator/instructions/float_formats.h"
#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using Inputs = Decoder::Inputs;

/// Every comparison is one of five tests, perhaps with its sources swapped and its result negated.
struct Test {
  enum Kind : std::uint8_t { kEqual, kLess, kAtMost, kLessOrGreater, kOrdered };

  Kind kind;
  bool swaps = false;
  bool negates = false;
};

Test take_test(Decoder& d) {
  using enum Test::Kind;
  if (d.type().is_integer()) {
    constexpr std::array<Test, 6> kTests{
        {{kEqual}, {kEqual, false, true}, {kLess}, {kLess, true, true}, {kLess, true}, {kLess, false, true}}};
    const int index = d.take_one({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
    return kTests.at(index < 6 ? index : index - 4);
  }
  // A test that ends in u is also true if either value is NaN, which makes it the negation of its opposite.
  constexpr std::array<Test, 14> kTests{{{kEqual},
                                         {kLessOrGreater},
                                         {kLess},
                                         {kAtMost},
                                         {kLess, true},
                                         {kAtMost, true},
                                         {kLessOrGreater, false, true},
                                         {kEqual, false, true},
                                         {kAtMost, true, true},
                                         {kLess, true, true},
                                         {kAtMost, false, true},
                                         {kLess, false, true},
                                         {kOrdered},
                                         {kOrdered, false, true}}};
  return kTests.at(
      d.take_one({"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"}));
}

template <typename T>
Handler float_test(Test::Kind kind) {
  switch (kind) {
    case Test::kEqual: return lanewise<bool(T, T)>(std::equal_to());
    case Test::kLess: return lanewise<bool(T, T)>(std::less());
    case Test::kAtMost: return lanewise<bool(T, T)>(std::less_equal());
    case Test::kLessOrGreater: return lanewise<bool(T, T)>([](T a, T b) { return std::islessgreater(a, b); });
    default: return lanewise<bool(T, T)>([](T a, T b) { return !std::isunordered(a, b); });
  }
}

Handler handler_for(Test::Kind kind, Type type) {
  if (type.is_float()) return type == kF64 ? float_test<double>(kind) : float_test<float>(kind);
  if (kind == Test::kEqual)
    return type.is_wide() ? lanewise<bool(Word, Word)>(std::equal_to())
                          : lanewise<bool(uint32_t, uint32_t)>(std::equal_to());
  if (type.is_wide())
    return type.is_signed() ? lanewise<bool(int64_t, int64_t)>(std::less()) : lanewise<bool(Word, Word)>(std::less());
  return type.is_signed() ? lanewise<bool(int32_t, int32_t)>(std::less())
                          : lanewise<bool(uint32_t, uint32_t)>(std::less());
}

/// What setp and set have in common.
class Comparison {
 public:
  explicit Comparison(Decoder& d)
      : d_(&d), test_(take_test(d)), flushes_(d.take("ftz")), combination_(d.take_any({"and", "or", "xor"})) {}

  /// `half` is 0, or 1 for the upper values of two pairs.
  void emit(Value result, int half, bool is_negated) const {
    const Value a = source(test_.swaps ? 2 : 1, half);
    const Value b = source(test_.swaps ? 1 : 2, half);
    const Value outcome = combination_ < 0 ? result : d_->temporary(kPredicate);
    d_->emit(handler_for(test_.kind, a.type), {outcome, a, b}, test_.negates != is_negated ? kAllLanes : 0);
    if (combination_ >= 0)
      d_->emit(combine_predicates, {result, outcome, d_->source(3, kPredicate)},
               std::array{kBoth, kEither, kJustOne}.at(combination_));
  }

 private:
  [[nodiscard]] Value source(std::size_t index, int half) const {
    const Type type = d_->type();
    if (type.is_integer()) return d_->extended_source(index, type);
    const Value given = d_->source(index, type);
    if (type.bits > 16 && !flushes_) return given;
    const Value prepared = d_->temporary(kF32);
    if (type.bits > 16) {
      emit_flush(*d_, prepared, given);
      return prepared;
    }
    d_->emit_scalar(prepared, {given}, [=, element = type.element(), flushes = flushes_](const Inputs& in) {
      const Word bits = (in[0] >> (16 * half)) & low_bits(16);
      return from_double(to_double(flushes ? flush_to_zero(bits, element) : bits, element), kF32);
    });
    return prepared;
  }

  Decoder* d_;
  Test test_;
  bool flushes_;
  int combination_;
};

void decode_setp(Decoder& d) {
  const Comparison comparison(d);
  const ptx::Operand& results = d.operand(0);
  const bool is_pair = d.type().count == 2;
  if (results.kind != ptx::Operand::Kind::kPair) {
    comparison.emit(d.target(kPredicate), 0, false);
    return;
  }
  const Value first = d.temporary(kPredicate);
  comparison.emit(first, 0, false);
  comparison.emit(d.target(results.parts[1], kPredicate), is_pair ? 1 : 0, !is_pair);
  d.emit_move(d.target(results.parts[0], kPredicate), first);
}

void emit_select(Decoder& d, Value result, Value if_true, Value if_false, Value condition) {
  constexpr auto kSelect = [](auto a, auto b, bool is_true) { return is_true ? a : b; };
  d.emit(result.type.is_wide() ? lanewise<Word(Word, Word, bool)>(kSelect)
                               : lanewise<uint32_t(uint32_t, uint32_t, bool)>(kSelect),
         {result, if_true, if_false, condition});
}

void decode_set(Decoder& d) {
  const Comparison comparison(d);
  const Type type = d.types()[0];
  d.require(type.bytes() == 2 || type.bytes() == 4);
  const Word truth = type.is_integer() ? low_bits(32 / d.type().count) : from_double(1, type.element());
  std::vector<Value> outcomes;
  for (int half = 0; half < d.type().count; ++half)
    comparison.emit(outcomes.emplace_back(d.temporary(kPredicate)), half, false);
  d.emit_scalar(d.target(type), outcomes, [=](const Inputs& in) { return (in[0] * truth) | (in[1] * truth << 16U); });
}

void decode_selp(Decoder& d) {
  emit_select(d, d.target(d.type()), d.source(1, d.type()), d.source(2, d.type()), d.source(3, kPredicate));
}

void decode_slct(Decoder& d) {
  const Type type = d.types()[0];
  d.require(!type.is_predicate());
  d.emit_scalar(type, {type, type, d.type()}, [by = d.type(), flushes = d.take("ftz")](const Inputs& in) {
    const bool is_first = by.is_integer() ? static_cast<int64_t>(in[2]) >= 0
                                          : to_double(flushes ? flush_to_zero(in[2], by) : in[2], by) >= 0;
    return is_first ? in[0] : in[1];
  });
}

}  // namespace

Family comparison_instructions() {
  return {{"setp", decode_setp, kValues},
          {"set", decode_set, kValues, 2},
          {"selp", decode_selp, kValues},
          {"slct", decode_slct, kIntegers | kFloats, 2}};
}

}  // namespace kernelscope::emulator
