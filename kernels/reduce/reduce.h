// The maximum, minimum or sum of an array. Integers are combined in 64 bits, unless they have 128, and floats as
// doubles.
// Any NaN makes the result NaN. An empty array gives the operation's identity.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::reduce {

enum class Op : std::uint8_t { kMax, kMin, kSum };
enum class Type : std::uint8_t { kInt32, kInt64, kFloat32, kFloat64, kInt128 };

__extension__ using Int128 = __int128;

KS_HOST_DEVICE constexpr bool is_whole(Type type) { return type != Type::kFloat32 && type != Type::kFloat64; }
constexpr std::size_t bytes_of(Type type) {
  if (type == Type::kInt128) return sizeof(Int128);
  return type == Type::kInt32 || type == Type::kFloat32 ? 4 : 8;
}
/// The type of the result of reducing values of `type`.
constexpr Type total_of(Type type) {
  if (type == Type::kInt128) return type;
  return is_whole(type) ? Type::kInt64 : Type::kFloat64;
}

/// Does not own its numbers.
struct Values {
  Type type = Type::kInt32;
  const std::byte* bytes = nullptr;
  std::size_t count = 0;

  [[nodiscard]] Values part(std::size_t first, std::size_t size) const {
    return {type, bytes + (first * bytes_of(type)), size};
  }
  template <typename T>
  [[nodiscard]] KS_HOST_DEVICE const T* as() const {
    return reinterpret_cast<const T*>(bytes);
  }
  [[nodiscard]] KS_HOST_DEVICE double rounded(std::size_t index) const {
    if (type == Type::kInt128) return static_cast<double>(as<Int128>()[index]);
    if (is_whole(type))
      return type == Type::kInt32 ? as<std::int32_t>()[index] : static_cast<double>(as<std::int64_t>()[index]);
    return type == Type::kFloat32 ? as<float>()[index] : as<double>()[index];
  }
};

using Number = std::variant<Int128, double>;
/// Reads one result. `totals` must be in host memory.
Number number_at(Values totals, std::size_t index);

/// The classic kernels, in the order in which one would write them.
enum class Variant : std::uint8_t {
  kSimple,
  kInterleaved,  // these five need a GPU
  kStrided,
  kSequential,
  kAddOnLoad,
  kShuffle,
  kOneThread,  // these two need the CPU
  kThreads,
  kTuned,
};

constexpr Variant variant_of(Kernel kernel) { return kernel == Kernel::kTuned ? Variant::kTuned : Variant::kSimple; }
std::span<const Variant> variants_on(Device device);
std::string_view name_of(Variant variant, Device device);

/// `values` and `result`, which has the type total_of() theirs, are on the device. `scratch` is enlarged as needed.
void reduce(Device device, Variant variant, Op op, Values values, std::byte* result, Buffer<std::byte>& scratch);

/// CUB's maximum, for the benchmark; only a CUDA build has it.
void max_with_cub(Device device, std::span<const std::int32_t> values, Buffer<std::int32_t>& scratch);

struct Expected {
  Number result;
  double magnitude;  // the sum of the finite values' magnitudes, which sets the scale of a sum's rounding error
};

/// `values` are on the host.
Expected reference(Op op, Values values);

}  // namespace kernelscope::reduce
