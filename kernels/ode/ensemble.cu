#include "kernels/ode/ensemble.h"

#include "kernels/ode/step_batch.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::ode {
namespace {

constexpr int kStepsInBatch = 1024;
constexpr int kMinInLaunch = 256;

/// Roughly, in fp32 instructions. Gaussian elimination grows as the cube of the components, and all else linearly.
double cost_of_step(const Problem& problem, int components) {
  const bool is_dense = problem.solver == Solver::kBackwardEuler && problem.linear_solver == LinearSolver::kDense;
  const double instructions = (24 * components) + (is_dense ? 2 * std::pow(components, 3) : 0);
  return problem.precision == Precision::kFp64 ? kInstructionCost<double> * instructions : instructions;
}

struct Start {
  Problem problem;
  States states;
  int* attempts;
  std::array<double, kMaxComponents> start;

  KS_HOST_DEVICE void put(int row, std::size_t model, double value) const {
    const std::size_t index = (static_cast<std::size_t>(row) * states.count) + model;
    if (states.precision == Precision::kFp32) {
      reinterpret_cast<float*>(states.rows)[index] = static_cast<float>(value);
    } else {
      reinterpret_cast<double*>(states.rows)[index] = value;
    }
  }

  KS_HOST_DEVICE void operator()(std::size_t model) const {
    for (int row = 0; row < states.size; ++row) put(row, model, start[row]);
    put(states.size, model, problem.sweep.value(static_cast<int>(model), problem.count));
    if (attempts == nullptr) return;
    put(states.size + 1, model, 0);
    put(states.size + 2, model, problem.dt);
    attempts[model] = 0;
  }
};

KS_HOST_DEVICE Fate fate_of(const States& states, bool is_adaptive, int model) {
  for (int row = 0; row < states.size; ++row) {
    if (!std::isfinite(states.at(row, model))) return Fate::kDiverged;
  }
  return is_adaptive && states.at(states.size + 2, model) == 0 ? Fate::kStalled : Fate::kSound;
}

struct Count {
  static constexpr int kThreads = 1 << 14;

  States states;
  const int* attempts;
  Census* census;

  KS_HOST_DEVICE void operator()(std::size_t thread) const {
    const int chunk = divide_up(states.count, kThreads);
    const int first = static_cast<int>(thread) * chunk;
    Census own;
    for (int model = first; model < std::min(first + chunk, states.count); ++model) {
      const Fate fate = fate_of(states, attempts != nullptr, model);
      own.diverged += fate == Fate::kDiverged;
      own.stalled += fate == Fate::kStalled;
      if (attempts != nullptr) own.attempts += attempts[model];
    }
    if (own.diverged > 0) atomic_add(census->diverged, own.diverged);
    if (own.stalled > 0) atomic_add(census->stalled, own.stalled);
    if (own.attempts > 0) atomic_add(census->attempts, own.attempts);
  }
};

struct Gather {
  States states;
  bool is_adaptive;
  const int* models;
  double* rows;  // a model's fate, its time if it has its own, and its state

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int model = models[index];
    double* row = rows + (index * (states.size + 2));
    row[0] = static_cast<int>(fate_of(states, is_adaptive, model));
    row[1] = is_adaptive ? states.at(states.size + 1, model) : 0;
    for (int i = 0; i < states.size; ++i) row[2 + i] = states.at(i, model);
  }
};

}  // namespace

Ensemble::Ensemble(Device device, const Problem& problem, int stops)
    : problem_(problem),
      start_(describe(problem.model).start),
      ticks_(problem.is_adaptive() ? stops : std::max<std::int64_t>(problem.fixed_steps(), 1)),
      stops_(static_cast<int>(std::min<std::int64_t>(stops, ticks_))),
      rows_(device, (start_.size() + (problem.is_adaptive() ? 3 : 1)) * problem.count *
                        (problem.precision == Precision::kFp32 ? sizeof(float) : sizeof(double))),
      is_anyone_behind_(device, 1),
      states_{rows_.data(), problem.precision, problem.count, static_cast<int>(start_.size())} {
  if (problem.is_adaptive()) attempts_ = Buffer<int>(device, problem.count);
  restart();
}

void Ensemble::restart() {
  Start start{problem_, states_, attempts_.data(), {}};
  std::ranges::copy(start_, start.start.begin());
  for_each(rows_.device(), "ode start", problem_.count, start);
  stops_done_ = models_ahead_ = models_behind_ = 0;
  tick_ = 0;
}

std::int64_t Ensemble::batch_end() const {
  return std::min(tick_ + kStepsInBatch, ticks_ * (stops_done_ + 1) / stops_);
}

double Ensemble::fraction_done() const {
  const double ahead = static_cast<double>(batch_end() - tick_) * models_ahead_ / problem_.count;
  return (static_cast<double>(tick_) + ahead) / static_cast<double>(ticks_);
}

double Ensemble::advance(Kernel kernel, double models) {
  const std::int64_t end = batch_end();
  const double tick = problem_.duration / static_cast<double>(ticks_);
  const double time_fraction = static_cast<double>(end - tick_) / static_cast<double>(ticks_);
  const int steps = problem_.is_adaptive() ? kStepsInBatch : static_cast<int>(end - tick_);
  const double wanted = std::max<double>(models / time_fraction, kMinInLaunch);
  // Models are launched in whole groups, so that the same ones run together in a CPU's SIMD lanes however the work is
  // divided.
  int count = std::min(round_up(static_cast<int>(std::min<double>(wanted, problem_.count)), kMinInLaunch),
                       problem_.count - models_ahead_);
  const double until = end == ticks_ ? problem_.duration : tick * static_cast<double>(end);
  if (problem_.is_adaptive()) is_anyone_behind_.fill_with_byte(0);
  const auto launch_models = [&](std::int64_t taken) {
    count = static_cast<int>(taken);
    run(rows_.device(), kernel,
        {problem_, rows_.data(), attempts_.data(), is_anyone_behind_.data(), models_ahead_, count, steps, tick, until});
  };
  if (models_behind_ > 0) {
    // This takes no longer than the last launch. Most models may be at rest, so its time would mislead the sizer.
    launch_models(std::min(count, models_behind_));
  } else {
    const Parts parts{.count = count, .cost_each = steps * cost_of_step(problem_, states_.size), .group = kMinInLaunch};
    sizer_.launch_some(rows_.device(), kernel, parts, launch_models);
  }
  models_behind_ = problem_.is_adaptive() && is_anyone_behind_.download().front() != 0 ? count : 0;
  if (models_behind_ > 0) return 0;
  models_ahead_ = (models_ahead_ + count) % problem_.count;
  if (models_ahead_ == 0) {
    tick_ = end;
    stops_done_ += tick_ == ticks_ * (stops_done_ + 1) / stops_;
  }
  return count * time_fraction;
}

void Ensemble::finish(Kernel kernel) {
  while (!is_done()) advance(kernel, problem_.count);
}

Census Ensemble::census() const {
  Buffer<Census> census(rows_.device(), 1);
  census.fill_with_byte(0);
  for_each(rows_.device(), "ode census", Count::kThreads, Count{states_, attempts_.data(), census.data()});
  return census.download().front();
}

std::vector<Outcome> Ensemble::outcomes(std::span<const int> models) const {
  const Buffer<int> chosen(rows_.device(), models);
  const std::size_t width = states_.size + 2;
  Buffer<double> gathered(rows_.device(), models.size() * width);
  for_each(rows_.device(), "ode gather", models.size(),
           Gather{states_, problem_.is_adaptive(), chosen.data(), gathered.data()});
  const std::vector<double> rows = gathered.download();
  std::vector<Outcome> outcomes(models.size());
  for (std::size_t i = 0; i < models.size(); ++i) {
    const double* row = &rows[i * width];
    const auto tick = static_cast<double>(models[i] < models_ahead_ ? batch_end() : tick_);
    outcomes[i] = {static_cast<Fate>(static_cast<int>(row[0])),
                   problem_.is_adaptive() ? row[1] : problem_.duration * (tick / static_cast<double>(ticks_))};
    std::copy_n(row + 2, states_.size, outcomes[i].state.begin());
  }
  return outcomes;
}

}  // namespace kernelscope::ode
