#include "kernels/reduce/reduce.h"

#include <array>

#include "kernels/reduce/fold.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::reduce {
namespace {

/// The simple kernel: each thread combines two values, and each level of the reduction tree is a separate launch.
template <typename Fold>
struct CombineTwo {
  Fold fold;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    fold.totals[index] = Fold::combine(fold.at(2 * index), fold.at((2 * index) + 1));
  }
};

std::size_t group_for(Variant variant, std::size_t count) {
  constexpr std::size_t kLargeGroup = 8192;  // and as many of them at most, so that two passes do
  switch (variant) {
    case Variant::kSimple: return 2;
    case Variant::kAddOnLoad:
    case Variant::kShuffle: return std::size_t{2} * kClassicThreads;
    case Variant::kOneThread: return std::max<std::size_t>(count, 1);
    case Variant::kThreads:
    case Variant::kTuned: return round_up(std::max<std::size_t>(divide_up(count, kLargeGroup), 1), kLargeGroup);
    default: return kClassicThreads;
  }
}

void run_pass(Device device, Variant variant, const Pass& pass) {
  if (variant == Variant::kSimple) {
    pass.typed(
        [&]<typename Fold>(const Fold& fold) { for_each(device, "reduce", fold.groups(), CombineTwo<Fold>{fold}); });
  } else if (!device.is_gpu()) {
    fold_on_cpu(variant, pass);
  } else if constexpr (kBuiltWithCuda) {
    fold_on_gpu(variant, pass);
  }
}

}  // namespace

Number number_at(Values totals, std::size_t index) {
  if (totals.type == Type::kFloat64) return totals.as<double>()[index];
  return totals.type == Type::kInt128 ? totals.as<Int128>()[index] : totals.as<std::int64_t>()[index];
}

std::span<const Variant> variants_on(Device device) {
  using enum Variant;
  static constexpr std::array kOnGpu{kSimple, kInterleaved, kStrided, kSequential, kAddOnLoad, kShuffle, kTuned};
  static constexpr std::array kOnCpu{kSimple, kOneThread, kThreads, kTuned};
  return device.is_gpu() ? std::span<const Variant>(kOnGpu) : kOnCpu;
}

std::string_view name_of(Variant variant, Device device) {
  constexpr std::array kNames{"pass for each level", "interleaved",   "strided",    "sequential",
                              "add on load",         "warp shuffles", "one thread", "all threads"};
  if (variant == Variant::kTuned) return device.is_gpu() ? "wide loads" : "threads and SIMD";
  return kNames.at(static_cast<std::size_t>(variant));
}

void reduce(Device device, Variant variant, Op op, Values values, std::byte* result, Buffer<std::byte>& scratch) {
  // The passes write the two parts of the scratch space in turn, and each writes at most half what the last did.
  const std::size_t first_part = divide_up(values.count, group_for(variant, values.count));
  const std::size_t width = bytes_of(total_of(values.type));
  scratch.grow_to(device, width * (first_part + divide_up<std::size_t>(first_part, 2)));
  for (std::size_t turn = 0;; ++turn) {
    const std::size_t group = group_for(variant, values.count);
    const bool is_last = values.count <= group;
    std::byte* totals = is_last ? result : scratch.data() + (turn % 2 * first_part * width);
    run_pass(device, variant, {op, values, group, totals});
    if (is_last) return;
    values = {total_of(values.type), totals, divide_up(values.count, group)};
  }
}

}  // namespace kernelscope::reduce
