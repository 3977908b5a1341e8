#include "app/demos/compute/reduce_input.h"

#include <cmath>
#include <cstring>

#include "app/io/npy.h"
#include "kernels/runtime/random.h"

namespace kernelscope::reduce {
namespace {

template <typename T, typename Make>
void fill(Input& input, std::size_t count, const Make& make) {
  input.bytes.resize(count * sizeof(T));
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<T>(make(i));
    std::memcpy(&input.bytes[i * sizeof(T)], &value, sizeof(T));
  }
}

template <typename Make>
Input made(Type type, std::size_t count, const Make& make) {
  Input input{.type = type};
  switch (type) {
    case Type::kInt32: fill<std::int32_t>(input, count, make); break;
    case Type::kInt64: fill<std::int64_t>(input, count, make); break;
    case Type::kInt128: fill<Int128>(input, count, make); break;
    case Type::kFloat32: fill<float>(input, count, make); break;
    case Type::kFloat64: fill<double>(input, count, make); break;
  }
  return input;
}

}  // namespace

double scale_of(Type type) {
  if (type == Type::kInt128) return 1e19;
  return is_whole(type) ? 2e9 : 1;
}

Input random_input(Type type, int count, std::uint64_t seed) {
  constexpr int kKnots = 14;
  Random random(seed);
  std::array<double, kKnots + 1> levels{};
  for (double& level : levels) level = random.uniform(-0.65, 0.65);
  const double scale = scale_of(type);
  const double knots_in_index = kKnots / std::max<double>(count, 1);
  return made(type, count, [&](std::size_t index) {
    const double place = static_cast<double>(index) * knots_in_index;
    const auto knot = static_cast<std::size_t>(place);
    const double past = place - static_cast<double>(knot);
    const double level = levels[knot] + ((levels[knot + 1] - levels[knot]) * past * past * (3 - (2 * past)));
    Random own(seed, index + 1);
    const double first = own.uniform();
    return scale * (level + (0.35 * (first - own.uniform())));
  });
}

Input with_value(const Input& input, std::size_t index, double value) {
  const Values values = input.on_host();
  return made(input.type, values.count, [&](std::size_t i) { return i == index ? value : values.rounded(i); });
}

Input input_of(const TypedArray& array) {
  const auto value = [&](std::size_t index) { return value_at(array, index); };
  if (array.kind == 'f')
    return made(array.width == sizeof(double) ? Type::kFloat64 : Type::kFloat32, array.count(), value);
  if (array.width < 4 || (array.width == 4 && array.kind == 'i')) return made(Type::kInt32, array.count(), value);
  long double magnitude = 0;
  for (std::size_t i = 0; i < array.count(); ++i) magnitude += std::abs(value(i));
  return made(magnitude < 0x1p63L ? Type::kInt64 : Type::kInt128, array.count(), value);
}

}  // namespace kernelscope::reduce
