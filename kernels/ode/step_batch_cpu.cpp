// With fixed steps, a group of models that fits the first cache takes each step together, a model in each SIMD lane.
#include "kernels/ode/step_batch.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::ode {
namespace {

constexpr int kGroup = 64;

template <typename Typed>
KS_WIDE_SIMD void step_in_lanes(const Typed& batch, int first, int count) {
  using Model = Typed::Model;
  using Real = Typed::Real;
  std::array<std::array<Real, kGroup>, Model::kSize + 1> rows{};  // the swept values last
  for (int row = 0; row <= Model::kSize; ++row) std::copy_n(&batch.at(row, first), count, rows[row].begin());
  const auto dt = static_cast<Real>(batch.dt);
  for (int step = batch.steps; step > 0; --step) {
    for (int lane = 0; lane < kGroup; ++lane) {
      State<Model, Real> y;
      KS_UNROLL
      for (int i = 0; i < Model::kSize; ++i) y[i] = rows[i][lane];
      const State<Model, Real> next = Typed::Method::template step<Model>(y, rows.back()[lane], dt);
      KS_UNROLL
      for (int i = 0; i < Model::kSize; ++i) rows[i][lane] = next[i];
    }
  }
  for (int row = 0; row < Model::kSize; ++row) std::copy_n(rows[row].begin(), count, &batch.at(row, first));
}

template <typename Typed>
void run_group(const Typed& batch, int first, int count) {
  // With row swaps or adaptive steps, models take different branches, so SIMD lanes would not help.
  if constexpr (!Typed::kIsAdaptive && !std::is_same_v<typename Typed::Method, DenseBackwardEuler>) {
    constexpr int kMinForLanes = kGroup / 8;
    if (count >= kMinForLanes) return step_in_lanes(batch, first, count);
  }
  for (int model = first; model < first + count; ++model) batch.end(batch.take_steps(model, batch.steps));
}

}  // namespace

void run_on_cpu(const StepBatch& batch) {
  const NamedLaunch named("ode");
#pragma omp parallel for schedule(dynamic, 4)
  for (int done = 0; done < batch.models; done += kGroup)
    with_types(batch,
               [&](const auto& typed) { run_group(typed, batch.first + done, std::min(kGroup, batch.models - done)); });
}

}  // namespace kernelscope::ode
