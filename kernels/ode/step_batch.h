// The work of one launch: advancing a range of the models by a batch of steps.
#pragma once

#include <type_traits>

#include "kernels/ode/solvers.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/device.h"

namespace kernelscope::ode {

struct StepBatch {
  Problem problem;
  /// A structure of arrays in the problem's precision, so that accesses are coalesced. There is one row of all models
  /// for each state component, one for the swept parameter and, for an adaptive solver, one each for the time and the
  /// step size.
  std::byte* rows;
  int* attempts;
  int* is_anyone_behind;
  int first;
  int models;
  int steps;     // to take or, if adaptive, to try at most
  double dt;     // of a fixed step
  double until;  // an adaptive model rests at its first step past this, so that its steps do not depend on the batches
};

/// A batch in the types of its problem.
template <typename System, typename Number, typename Stepper>
struct TypedStepBatch : StepBatch {
  using Model = System;
  using Real = Number;
  using Method = Stepper;
  static constexpr bool kIsAdaptive = std::is_same_v<Method, Bs23>;

  [[nodiscard]] KS_HOST_DEVICE Real& at(int row, int model) const {
    return reinterpret_cast<Real*>(rows)[(static_cast<std::size_t>(row) * problem.count) + model];
  }
  [[nodiscard]] KS_HOST_DEVICE Real swept(int model) const { return at(Model::kSize, model); }

  [[nodiscard]] KS_HOST_DEVICE State<Model, Real> load(int model) const {
    State<Model, Real> y;
    KS_UNROLL
    for (int i = 0; i < Model::kSize; ++i) y[i] = at(i, model);
    return y;
  }

  KS_HOST_DEVICE void store(int model, const State<Model, Real>& y) const {
    KS_UNROLL
    for (int i = 0; i < Model::kSize; ++i) at(i, model) = y[i];
  }

  /// Advances one model by up to `most` steps, in registers, and returns whether it has further to go in this batch.
  /// Steps do not test for infinities, because a state never recovers from one and the census finds it later.
  KS_HOST_DEVICE bool take_steps(int model, int most) const {  // NOLINT(modernize-use-nodiscard): only if adaptive
    State<Model, Real> y = load(model);
    const Real p = swept(model);
    bool is_behind = true;
    if constexpr (kIsAdaptive) {
      Clock<Real> clock{at(Model::kSize + 1, model), at(Model::kSize + 2, model)};
      const auto has_further = [&] { return clock.time < static_cast<Real>(until) && clock.step > 0; };
      State<Model, Real> slope = Model::slope(y, p);
      int made = attempts[model];
      for (const int last = std::min(made + most, problem.max_steps); made < last && has_further(); ++made) {
        Bs23::attempt<Model>(y, slope, clock, p, static_cast<Real>(problem.duration),
                             static_cast<float>(problem.tolerance));
      }
      if (made == problem.max_steps && has_further()) clock.step = 0;
      at(Model::kSize + 1, model) = clock.time;
      at(Model::kSize + 2, model) = clock.step;
      attempts[model] = made;
      is_behind = has_further();
    } else {
      for (int step = 0; step < most; ++step) y = Method::template step<Model>(y, p, static_cast<Real>(dt));
    }
    store(model, y);
    return is_behind;
  }

  KS_HOST_DEVICE void end(bool is_behind) const {
    if (kIsAdaptive && is_behind && atomic_load(*is_anyone_behind) == 0) atomic_max(*is_anyone_behind, 1);
  }
};

template <typename Model, typename Real, typename Use>
void with_method(const StepBatch& batch, const Use& use) {
  switch (batch.problem.solver) {
    case Solver::kEuler: return use(TypedStepBatch<Model, Real, Euler>{batch});
    case Solver::kRk4: return use(TypedStepBatch<Model, Real, Rk4>{batch});
    case Solver::kBs23: return use(TypedStepBatch<Model, Real, Bs23>{batch});
    case Solver::kBackwardEuler:
      if (batch.problem.linear_solver == LinearSolver::kDense)
        return use(TypedStepBatch<Model, Real, DenseBackwardEuler>{batch});
      return use(TypedStepBatch<Model, Real, BandedBackwardEuler>{batch});
  }
}

/// Calls `use` with the TypedStepBatch.
template <typename Use>
void with_types(const StepBatch& batch, const Use& use) {
  with_model(batch.problem.model, [&]<typename System>(System) {
    if (batch.problem.precision == Precision::kFp32) return with_method<System, float>(batch, use);
    return with_method<System, double>(batch, use);
  });
}

void run(Device device, Kernel kernel, const StepBatch& batch);
void run_on_cpu(const StepBatch& batch);
void run_tuned(const StepBatch& batch);

}  // namespace kernelscope::ode
