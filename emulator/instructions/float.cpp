// Arithmetic on floats and doubles. The exact instructions give the GPU's very bits. The .approx ones are computed more
// accurately than a GPU does, so they may differ from it within the error that PTX allows.
#include <cfenv>
#include <limits>

#include "emulator/instructions/float_formats.h"
#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using Inputs = Decoder::Inputs;

template <typename T>
T flushed(T value) {
  return std::abs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

struct MultiplyAdd {
  auto operator()(auto a, auto b, auto c) const { return std::fma(a, b, c); }
};

/// A GPU gives every NaN that it computes as a float the same bits, so results are made to match.
template <typename Function, bool Flushes>
struct OnFloats {
  float operator()(auto... sources) const {
    const float result = Flushes ? flushing(flushed(sources)...) : Function()(sources...);
    return std::isnan(result) ? std::bit_cast<float>(0x7FFFFFFF) : result;
  }

  static float flushing(float first, auto... others) {
    const float result = Function()(first, others...);
    // A GPU flushes a product that is just below the normal range, even where the host rounds it up to the smallest
    // normal number. Computing twice the product reveals that case.
    float doubled = 2 * result;
    if constexpr (std::is_same_v<Function, std::multiplies<>>) doubled = Function()(2 * first, others...);
    if constexpr (std::is_same_v<Function, MultiplyAdd>)
      doubled = [=](float b, float c) { return std::fma(2 * first, b, 2 * c); }(others...);
    return std::abs(doubled) < 2 * std::numeric_limits<float>::min() ? std::copysign(0.0F, result) : flushed(result);
  }
};

template <typename T, int Count>
using SignatureOf = std::conditional_t<Count == 1, T(T), std::conditional_t<Count == 2, T(T, T), T(T, T, T)>>;

template <int Count, typename Function>
Handler float_handler(Decoder& d, Function /*function*/) {
  using Signature = SignatureOf<float, Count>;
  return d.take("ftz") ? lanewise<Signature>(OnFloats<Function, true>())
                       : lanewise<Signature>(OnFloats<Function, false>());
}

void emit_arithmetic(Decoder& d, Handler handler, int count) {
  const Type type = d.type();
  std::array<Reg, 3> sources{};
  for (int i = 0; i < count; ++i) sources.at(i) = d.source(i + 1, type);
  const Value result = d.target(type);
  d.emit(handler, {result, sources[0], sources[1], sources[2]});
  round_last_op(d, take_rounding(d));
  if (d.take("sat")) emit_saturate(d, result, result);
}

template <int Count, typename Function>
void emit_float(Decoder& d, Function function) {
  emit_arithmetic(
      d, d.type() == kF64 ? lanewise<SignatureOf<double, Count>>(function) : float_handler<Count>(d, function), Count);
}

void decode_fma(Decoder& d) { emit_float<3>(d, MultiplyAdd()); }

void decode_div(Decoder& d) {
  if (d.type() == kF32 && d.take("approx")) {
    // It multiplies by a reciprocal, which is flushed to zero if the divisor is huge.
    emit_arithmetic(
        d,
        float_handler<2>(d,
                         [](float a, float b) { return std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b; }),
        2);
    return;
  }
  d.take("full");
  emit_float<2>(d, std::divides());
}

/// The approximate reciprocal and reciprocal square root of a double read only its upper 32 bits, and give only the
/// upper 32 bits of the result.
template <typename Function>
void decode_root_or_reciprocal(Decoder& d, Function function) {
  if (d.take("approx") && d.type() == kF64 && d.take("ftz")) {
    d.emit_scalar(kF64, {kF64}, [=](const Inputs& in) {
      const double value = function(flushed(std::bit_cast<double>(in[0] & ~low_bits(32))));
      return (std::isnan(value) ? low_bits(63) : std::bit_cast<Word>(flushed(value))) & ~low_bits(32);
    });
    return;
  }
  emit_float<1>(d, function);
}

/// 2 to a power, in a form that vectorises: the whole part of the power goes into the exponent's bits, and a Taylor
/// series does the rest.
struct Exp2 {
  float operator()(float power) const {
    constexpr float kRounder = 0x1.8p23F;  // adding it leaves no bits for a fraction
    const float least = power < -160 ? -160 : power;
    const float limited = least > 130 ? 130 : least;
    const float shifted = limited + kRounder;
    const float x = limited - (shifted - kRounder);
    float series = 1.52527338e-5F;
    for (const float coefficient :
         {1.54035304e-4F, 1.33335581e-3F, 9.61812911e-3F, 5.55041087e-2F, 0.240226507F, 0.693147181F, 1.0F})
      series = std::fma(series, x, coefficient);
    // Two factors reach the subnormal numbers, and infinity.
    const auto whole =
        static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(shifted) - std::bit_cast<std::uint32_t>(kRounder));
    const auto two_to = [](std::int32_t exponent) {
      return std::bit_cast<float>((static_cast<std::uint32_t>(exponent) + 127) << 23U);
    };
    return series * two_to(whole >> 1) * two_to(whole - (whole >> 1));
  }
};

void decode_ex2(Decoder& d) {
  d.require(d.type() == kF32 && d.take("approx"));
  emit_arithmetic(d, float_handler<1>(d, Exp2()), 1);
}

void emit_library_function(Decoder& d, float (*function)(float)) {
  d.require(d.type() == kF32 && d.take("approx"));
  d.emit_scalar(kF32, {kF32}, [=, flushes = d.take("ftz")](const Inputs& in) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(in[0]));
    const float result = flushes ? flushed(function(flushed(value))) : function(value);
    return std::isnan(result) ? 0x7FFFFFFF : std::bit_cast<std::uint32_t>(result);
  });
}

template <bool IsMax>
void decode_min_or_max(Decoder& d) {
  const bool keeps_nan = d.take("NaN");
  const bool by_magnitude = d.take("xorsign") && d.take("abs");
  if (keeps_nan || by_magnitude) {
    emit_extreme(d, IsMax, keeps_nan, by_magnitude);
  } else {
    emit_float<2>(d, [](auto a, auto b) { return extreme_of<IsMax>(a, b); });
  }
}

void decode_copysign(Decoder& d) {
  constexpr auto kCopySign = [](auto sign, auto magnitude) { return std::copysign(magnitude, sign); };
  emit_arithmetic(
      d, d.type() == kF64 ? lanewise<double(double, double)>(kCopySign) : lanewise<float(float, float)>(kCopySign), 2);
}

void decode_testp(Decoder& d) {
  const int test = d.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  d.emit_scalar(kPredicate, {d.type()}, [=, type = d.type()](const Inputs& in) {
    const double value = to_double(in[0], type);
    const bool is_subnormal = flush_to_zero(in[0], type) != in[0];
    return std::array{std::isfinite(value),
                      std::isinf(value),
                      !std::isnan(value),
                      std::isnan(value),
                      std::isfinite(value) && !is_subnormal,
                      is_subnormal}
        .at(test);
  });
}

/// The compiler cannot move arithmetic across the call through a pointer, so it is safe to change the rounding around
/// it.
template <int Mode>
const Op* run_rounded(Warp& warp, const Op& op, Mask lanes) {
  std::fesetround(Mode);
  const Op* next = op.detail->inner(warp, op, lanes);
  std::fesetround(FE_TONEAREST);
  return next;
}

}  // namespace

Rounding take_rounding(Decoder& d) { return static_cast<Rounding>(std::max(d.take_any({"rn", "rz", "rm", "rp"}), 0)); }

void round_last_op(Decoder& d, Rounding rounding) {
  if (rounding == Rounding::kNearestEven) return;
  constexpr std::array<Handler, 3> kHandlers{run_rounded<FE_TOWARDZERO>, run_rounded<FE_DOWNWARD>,
                                             run_rounded<FE_UPWARD>};
  Op& op = d.kernel().ops.back();
  op.detail = &d.kernel().details.emplace_back(OpDetail{.inner = op.run});
  op.run = kHandlers.at(static_cast<std::size_t>(rounding) - 1);
}

void emit_flush(Decoder& d, Value to, Value from) {
  d.require(to.type == kF32 && from.type == kF32);
  d.emit(lanewise<float(float)>([](float value) { return flushed(value); }), {to, from});
}

void emit_saturate(Decoder& d, Value to, Value from) {
  constexpr auto kSaturate = [](auto value) { return value > 0 ? std::min<decltype(value)>(value, 1) : 0; };
  d.emit(to.type == kF64 ? lanewise<double(double)>(kSaturate) : lanewise<float(float)>(kSaturate), {to, from});
}

Family float_instructions() {
  return {
      {"add", [](Decoder& d) { emit_float<2>(d, std::plus()); }, kFloats},
      {"sub", [](Decoder& d) { emit_float<2>(d, std::minus()); }, kFloats},
      {"mul", [](Decoder& d) { emit_float<2>(d, std::multiplies()); }, kFloats},
      {"fma", decode_fma, kFloats},
      {"mad", decode_fma, kFloats},
      {"div", decode_div, kFloats},
      {"neg", [](Decoder& d) { emit_float<1>(d, std::negate()); }, kFloats},
      {"abs", [](Decoder& d) { emit_float<1>(d, [](auto a) { return std::abs(a); }); }, kFloats},
      {"min", decode_min_or_max<false>, kFloats},
      {"max", decode_min_or_max<true>, kFloats},
      {"rcp", [](Decoder& d) { decode_root_or_reciprocal(d, [](auto a) { return 1 / a; }); }, kFloats},
      {"sqrt", [](Decoder& d) { decode_root_or_reciprocal(d, [](auto a) { return std::sqrt(a); }); }, kFloats},
      {"rsqrt", [](Decoder& d) { decode_root_or_reciprocal(d, [](auto a) { return 1 / std::sqrt(a); }); }, kFloats},
      {"ex2", decode_ex2, kFloats},
      {"lg2", [](Decoder& d) { emit_library_function(d, log2f); }, kFloats},
      {"sin", [](Decoder& d) { emit_library_function(d, sinf); }, kFloats},
      {"cos", [](Decoder& d) { emit_library_function(d, cosf); }, kFloats},
      {"tanh", [](Decoder& d) { emit_library_function(d, tanhf); }, kFloats},
      {"copysign", decode_copysign, kFloats},
      {"testp", decode_testp, kFloats},
  };
}

}  // namespace kernelscope::emulator
