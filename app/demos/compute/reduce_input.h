// The numbers of a reduction, on the host, and how its result is checked and timed.
#pragma once

#include "app/core/workload.h"
#include "app/io/data.h"
#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

inline constexpr int kMostValues = 1 << 30;

struct Input {
  Type type = Type::kInt32;
  std::vector<std::byte> bytes;

  [[nodiscard]] Values on_host() const { return {type, bytes.data(), bytes.size() / bytes_of(type)}; }
  [[nodiscard]] Values on(const Buffer<std::byte>& copy) const { return {type, copy.data(), on_host().count}; }
};

/// Noise around a wandering level, of either sign. The same on every machine.
Input random_input(Type type, int count, std::uint64_t seed);
/// Widens the types that the kernels do not take. Throws InputError for integers whose sum could overflow.
Input input_of(const TypedArray& array);

/// Exact, but for a sum of floats. `values` are on the host.
void check_result(const std::string& name, Op op, Values values, Slot result, Checks& checks);

/// The frame's kernel and, with the tuned one, the classic variants, on an array that is not aligned to 16 bytes. Its
/// extreme is in turn at places that a kernel might miss; floats get a NaN too.
void check_variants(const Frame& frame, Type type, Op op, Checks& checks);

std::unique_ptr<Workload> make_workload(Device device, Op op, std::shared_ptr<const Input> input);

}  // namespace kernelscope::reduce
