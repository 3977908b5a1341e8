// The numbers of a reduction, on the host.
#pragma once

#include "app/io/data.h"
#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

inline constexpr int kMaxValues = 1 << 30;

struct Input {
  Type type = Type::kInt32;
  std::vector<std::byte> bytes;

  [[nodiscard]] Values on_host() const { return {type, bytes.data(), bytes.size() / bytes_of(type)}; }
  [[nodiscard]] Values on(const Buffer<std::byte>& copy) const { return {type, copy.data(), on_host().count}; }
};

/// A bound on the magnitude of the values that random_input() makes.
double scale_of(Type type);
/// Noise around a wandering level, of either sign. The same on every machine.
Input random_input(Type type, int count, std::uint64_t seed);
Input with_value(const Input& input, std::size_t index, double value);
/// Widens the types that the kernels do not take, and integers whose sum could overflow.
Input input_of(const TypedArray& array);

}  // namespace kernelscope::reduce
