#include "app/live/shown_arrays.h"

#include <numeric>

namespace kernelscope::live {
namespace {

using Shape = std::vector<std::size_t>;

std::size_t volume_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

/// A short third axis, such as a color's, lies along the rows. With a long one the slices are stacked.
void set_shape(ShownArray& array, Shape shape) {
  constexpr std::size_t kMaxChannels = 4;
  const std::size_t count = volume_of(shape);
  std::size_t rows = shape.size() == 1 ? 1 : shape[0];
  if (shape.size() == 3 && shape[2] > kMaxChannels) rows *= shape[1];
  array.numbers.rows = rows == count ? 1 : rows;  // a single column is plotted
  array.numbers.columns = count / array.numbers.rows;
  array.shape = std::move(shape);
}

ShownArray as_declared(const State& state, std::span<std::byte> memory) {
  using enum State::Kind;
  const int size = state.number_bytes;
  const bool is_number = state.kind != kOther && (size == 1 || size == 2 || size == 4 || size == 8) &&
                         memory.size() % (std::size_t{1} * size * state.parts) == 0;
  ShownArray array{.name = state.name, .shape = {}, .numbers = {.data = memory.data()}, .is_raw = !is_number};
  if (!is_number) {
    set_shape(array, {memory.size()});
    return array;
  }
  array.numbers.bytes = size;
  array.numbers.is_floating = state.kind == kFloating;
  array.numbers.is_signed = state.kind == kSigned;
  Shape shape{memory.size() / size / state.parts};
  if (state.columns > 0 && shape[0] % state.columns == 0) shape = {shape[0] / state.columns, state.columns};
  if (state.parts > 1) shape.push_back(state.parts);
  set_shape(array, shape);
  return array;
}

/// What result() names, if it fits its array. If not, --output says so.
std::optional<ShownArray> as_result(const Program& program) {
  const auto memory = program.resolve_placeholder(program.outline().result);
  Shape shape;
  double bytes = sizeof(float);
  for (const int axis : program.outline().result_shape) {
    if (axis <= 0) break;
    shape.push_back(axis);
    bytes *= axis;
  }
  if (!memory || shape.empty() || bytes > static_cast<double>(memory->size()) ||
      program.outline().result % sizeof(float) != 0)
    return std::nullopt;
  ShownArray array{.name = {},
                   .shape = {},
                   .numbers = {.data = memory->data(), .bytes = sizeof(float), .is_floating = true},
                   .is_result = true};
  set_shape(array, shape);
  return array;
}

}  // namespace

std::vector<ShownArray> shown_arrays(const Program& program) {
  const std::optional<ShownArray> result = as_result(program);
  std::vector<ShownArray> arrays;
  for (int i = 0; i < program.outline().state_count; ++i) {
    const State& state = program.outline().states[i];
    const std::span<std::byte> memory = program.state(i);
    if (memory.empty()) continue;
    ShownArray& array = arrays.emplace_back(as_declared(state, memory));
    if (!result) continue;
    if (result->numbers.data >= memory.data() && result->numbers.data < memory.data() + memory.size()) {
      array = *result;
      array.name = state.name;
    } else if (state.columns == 0 && !array.is_raw && volume_of(array.shape) == volume_of(result->shape)) {
      set_shape(array, result->shape);  // most likely an input of the same shape
    }
  }
  return arrays;
}

}  // namespace kernelscope::live
