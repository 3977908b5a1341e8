#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {
namespace {

template <typename T>
Expected expected_of(Op op, std::span<const T> values) {
  using Limits = std::numeric_limits<T>;
  constexpr bool kIsWhole = Limits::is_integer;
  std::conditional_t<kIsWhole, Int128, long double> sum = 0;
  T least = kIsWhole ? Limits::max() : Limits::infinity();
  T most = kIsWhole ? Limits::lowest() : -Limits::infinity();
  double magnitude = 0;
  for (const T value : values) {
    if (std::isnan(static_cast<double>(value))) return {std::numeric_limits<double>::quiet_NaN(), 0};
    sum += value;
    least = std::min(least, value);
    most = std::max(most, value);
    if (!kIsWhole && std::isfinite(static_cast<double>(value))) magnitude += std::abs(static_cast<double>(value));
  }
  using Result = std::conditional_t<kIsWhole, Int128, double>;
  if (op == Op::kSum) return {static_cast<Result>(sum), magnitude};
  return {static_cast<Result>(op == Op::kMax ? most : least), 0};
}

}  // namespace

Expected reference(Op op, Values values) {
  switch (values.type) {
    case Type::kInt32: return expected_of(op, std::span(values.as<std::int32_t>(), values.count));
    case Type::kInt64: return expected_of(op, std::span(values.as<std::int64_t>(), values.count));
    case Type::kInt128: return expected_of(op, std::span(values.as<Int128>(), values.count));
    case Type::kFloat32: return expected_of(op, std::span(values.as<float>(), values.count));
    default: return expected_of(op, std::span(values.as<double>(), values.count));
  }
}

}  // namespace kernelscope::reduce
