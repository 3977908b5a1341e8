// What the reduction kernels have in common. Each kernel is one pass, which reduces every group of values to one total.
#pragma once

#include <limits>
#include <type_traits>

#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

template <typename T, Op op>
struct Fold {
  using Value = T;
  using Total = std::conditional_t<std::is_floating_point_v<T>, double, std::common_type_t<T, std::int64_t>>;
  /// A maximum or minimum needs no widening until the end.
  using Running = std::conditional_t<op == Op::kSum, Total, T>;

  const T* values;
  std::size_t count;
  std::size_t group;
  Total* totals;

  KS_HOST_DEVICE static constexpr Running identity() {
    using Limits = std::numeric_limits<Running>;
    if (op == Op::kSum) return 0;
    if (Limits::has_infinity) return op == Op::kMax ? -Limits::infinity() : Limits::infinity();
    return op == Op::kMax ? Limits::lowest() : Limits::max();
  }

  KS_HOST_DEVICE static Running combine(Running left, Running right) {
    if constexpr (op == Op::kSum) {
      return left + right;
    } else {
      const bool is_nan = left != left;  // NOLINT(misc-redundant-expression): unlike isnan, this takes integers too
      return (op == Op::kMax ? left > right : left < right) || is_nan ? left : right;
    }
  }

  [[nodiscard]] KS_HOST_DEVICE Running at(std::size_t index) const {
    return index < count ? values[index] : identity();
  }
  [[nodiscard]] std::size_t groups() const { return count == 0 ? 1 : divide_up(count, group); }
};

struct Pass {
  Op op;
  Values values;
  std::size_t group;
  std::byte* totals;

  /// Calls `use` with this pass as a Fold.
  template <typename Use>
  void typed(const Use& use) const {
    switch (values.type) {
      case Type::kInt32: return with<std::int32_t>(use);
      case Type::kInt64: return with<std::int64_t>(use);
      case Type::kInt128: return with<Int128>(use);
      case Type::kFloat32: return with<float>(use);
      case Type::kFloat64: return with<double>(use);
    }
  }

 private:
  template <typename T, typename Use>
  void with(const Use& use) const {
    auto* const results = reinterpret_cast<Fold<T, Op::kSum>::Total*>(totals);
    switch (op) {
      case Op::kMax: return use(Fold<T, Op::kMax>{values.as<T>(), values.count, group, results});
      case Op::kMin: return use(Fold<T, Op::kMin>{values.as<T>(), values.count, group, results});
      case Op::kSum: return use(Fold<T, Op::kSum>{values.as<T>(), values.count, group, results});
    }
  }
};

inline constexpr int kClassicThreads = 256;

void fold_on_cpu(Variant variant, const Pass& pass);
void fold_on_gpu(Variant variant, const Pass& pass);

}  // namespace kernelscope::reduce
