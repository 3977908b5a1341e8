// With one accumulator, each operation must wait for the one before. The tuned loop keeps an accumulator per SIMD lane.
#include <algorithm>
#include <array>

#include "kernels/reduce/fold.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::reduce {
namespace {

constexpr std::size_t kLanes = 32;

template <typename Fold>
Fold::Running fold_in_turn(const Fold& fold, std::size_t first, std::size_t end) {
  auto running = Fold::identity();
  for (std::size_t i = first; i < end; ++i) running = Fold::combine(running, fold.values[i]);
  return running;
}

template <typename Fold>
KS_WIDE_SIMD Fold::Running fold_in_lanes(const Fold& fold, std::size_t first, std::size_t end) {
  std::array<typename Fold::Running, kLanes> lanes;
  lanes.fill(Fold::identity());
  for (; first + kLanes <= end; first += kLanes) {
#pragma omp simd
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      lanes[lane] = Fold::combine(lanes[lane], fold.values[first + lane]);
  }
  auto running = Fold::identity();
  for (const auto lane : lanes) running = Fold::combine(running, lane);
  for (; first < end; ++first) running = Fold::combine(running, fold.values[first]);
  return running;
}

template <typename Fold>
void fold_groups(Variant variant, const Fold& fold) {
  const std::size_t groups = fold.groups();
#pragma omp parallel for if (groups > 1)
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t first = group * fold.group;
    const std::size_t end = std::min(first + fold.group, fold.count);
    fold.totals[group] = variant == Variant::kTuned ? fold_in_lanes(fold, first, end) : fold_in_turn(fold, first, end);
  }
}

}  // namespace

void fold_on_cpu(Variant variant, const Pass& pass) {
  const NamedLaunch named("reduce");
  pass.typed([&](const auto& fold) { fold_groups(variant, fold); });
}

}  // namespace kernelscope::reduce
