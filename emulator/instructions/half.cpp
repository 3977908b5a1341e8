// Arithmetic on half and bfloat16, alone or in pairs. Each value is computed as a double, and rounded once.
#include <algorithm>

#include "emulator/instructions/float_formats.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using Doubles = std::array<double, 3>;

void emit_elementwise(Decoder& d, std::size_t source_count, std::function<double(const Doubles&)> compute) {
  const Type type = d.type();
  const Type element = type.element();
  d.take("rn");
  const bool flushes = d.take("ftz");
  const bool saturates = d.take("sat");
  const bool is_relu = d.take("relu");
  std::vector<Value> sources;
  while (sources.size() < source_count) sources.push_back(d.source(sources.size() + 1, type));
  d.emit_scalar(d.target(type), sources, [=, compute = std::move(compute)](const Decoder::Inputs& in) {
    const auto flushed = [&](Word bits) { return flushes ? flush_to_zero(bits, element) : bits; };
    Word packed = 0;
    for (int shift = 0; shift < 8 * type.bytes(); shift += element.bits) {
      Doubles values{};
      for (std::size_t i = 0; i < source_count; ++i)
        values[i] = to_double(flushed((in[i] >> shift) & low_bits(element.bits)), element);
      double result = compute(values);
      if (saturates) result = result > 0 ? std::min(result, 1.0) : 0;
      if (is_relu && result <= 0) result = 0;
      // What is below the normal numbers at full precision is flushed, even if it would round up to one as a subnormal.
      if (flushes && stored_exponent(from_double(2 * result, element), element) == stored_exponent(0, element))
        result = std::copysign(0.0, result);
      packed |= from_double(result, element) << shift;
    }
    return packed;
  });
}

void decode_min_or_max(Decoder& d) {
  const bool keeps_nan = d.take("NaN");
  emit_extreme(d, d.name() == "max", keeps_nan, d.take("xorsign") && d.take("abs"));
}

void decode_approximation(Decoder& d) {
  d.require(d.take("approx"));
  emit_elementwise(
      d, 1, [is_tanh = d.name() == "tanh"](const Doubles& x) { return is_tanh ? std::tanh(x[0]) : std::exp2(x[0]); });
}

}  // namespace

void emit_extreme(Decoder& d, bool is_max, bool keeps_nan, bool by_magnitude) {
  emit_elementwise(d, 2, [=](const Doubles& x) {
    if (keeps_nan && std::isunordered(x[0], x[1])) return x[0] + x[1];
    const double a = by_magnitude ? std::abs(x[0]) : x[0];
    const double b = by_magnitude ? std::abs(x[1]) : x[1];
    const double extreme = is_max ? extreme_of<true>(a, b) : extreme_of<false>(a, b);
    return by_magnitude && std::signbit(x[0]) != std::signbit(x[1]) ? -extreme : extreme;
  });
}

Family half_instructions() {
  // The product of two such values is exact in a double.
  return {
      {"add",
       [](Decoder& d) { emit_elementwise(d, 2, [](const Doubles& x) { return sum_rounded_to_odd(x[0], x[1]); }); },
       kHalves},
      {"sub",
       [](Decoder& d) { emit_elementwise(d, 2, [](const Doubles& x) { return sum_rounded_to_odd(x[0], -x[1]); }); },
       kHalves},
      {"mul", [](Decoder& d) { emit_elementwise(d, 2, [](const Doubles& x) { return x[0] * x[1]; }); }, kHalves},
      {"fma",
       [](Decoder& d) {
         emit_elementwise(d, 3, [](const Doubles& x) { return sum_rounded_to_odd(x[0] * x[1], x[2]); });
       },
       kHalves},
      {"neg", [](Decoder& d) { emit_elementwise(d, 1, [](const Doubles& x) { return -x[0]; }); }, kHalves},
      {"abs", [](Decoder& d) { emit_elementwise(d, 1, [](const Doubles& x) { return std::abs(x[0]); }); }, kHalves},
      {"min", decode_min_or_max, kHalves},
      {"max", decode_min_or_max, kHalves},
      {"ex2", decode_approximation, kHalves},
      {"tanh", decode_approximation, kHalves},
  };
}

}  // namespace kernelscope::emulator
