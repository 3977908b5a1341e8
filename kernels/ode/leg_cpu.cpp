// With fixed steps, a group of models that fits the first cache takes each step together, a model in each SIMD lane.
#include "kernels/ode/leg.h"

namespace kernelscope::ode {
namespace {

constexpr int kGroup = 64;

template <typename Typed>
KS_WIDE_SIMD void step_in_lanes(const Typed& leg, int first, int count) {
  using Model = Typed::Model;
  using Real = Typed::Real;
  std::array<std::array<Real, kGroup>, Model::kSize + 1> rows{};  // the swept values last
  for (int row = 0; row <= Model::kSize; ++row) std::copy_n(&leg.at(row, first), count, rows[row].begin());
  const auto dt = static_cast<Real>(leg.dt);
  for (int step = leg.steps; step > 0; --step) {
    for (int lane = 0; lane < kGroup; ++lane) {
      State<Model, Real> y;
      KS_UNROLL
      for (int i = 0; i < Model::kSize; ++i) y[i] = rows[i][lane];
      const State<Model, Real> next = Typed::Method::template step<Model>(y, rows.back()[lane], dt);
      KS_UNROLL
      for (int i = 0; i < Model::kSize; ++i) rows[i][lane] = next[i];
    }
  }
  for (int row = 0; row < Model::kSize; ++row) std::copy_n(rows[row].begin(), count, &leg.at(row, first));
}

template <typename Typed>
void run_group(const Typed& leg, int first, int count) {
  // Row swaps and a step size each leave lanes too little in common.
  if constexpr (!Typed::kIsAdaptive && !std::is_same_v<typename Typed::Method, DenseBackwardEuler>) {
    constexpr int kFewestForLanes = kGroup / 8;
    if (count >= kFewestForLanes) return step_in_lanes(leg, first, count);
  }
  for (int model = first; model < first + count; ++model) leg.end(leg.take_steps(model, leg.steps));
}

}  // namespace

void run_on_cpu(const Leg& leg) {
#pragma omp parallel for schedule(dynamic, 4)
  for (int done = 0; done < leg.models; done += kGroup)
    with_types(leg,
               [&](const auto& typed) { run_group(typed, leg.first + done, std::min(kGroup, leg.models - done)); });
}

}  // namespace kernelscope::ode
