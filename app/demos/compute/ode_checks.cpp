#include "app/demos/compute/ode_checks.h"

#include <fmt/core.h>

#include <cmath>

#include "kernels/ode/reference.h"

namespace kernelscope::ode {
namespace {

constexpr double kMaxCheckedSteps = 4e6;
constexpr std::size_t kMaxCompared = 200;
/// A model is not compared if rounding or the tolerance could change its state by more than this fraction of its size.
constexpr double kUnforeseeable = 0.05;

double distance(std::span<const double> actual, std::span<const double> expected) {
  double largest = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double gap = std::abs(actual[i] - expected[i]);
    largest = std::isnan(gap) ? INFINITY : std::max(largest, gap);
  }
  return largest;
}

/// Compares the components that `expected` has. `actual` may be longer, since it has room for the largest model.
Comparison compared(std::span<const double> actual, std::span<const double> expected) {
  Comparison comparison{.shape = {expected.size()}};
  for (std::size_t i = 0; i < expected.size(); ++i) comparison.add(actual[i], expected[i]);
  return comparison;
}

/// The model's error divided by the error allowed for it, or nothing if the reference cannot predict its state.
std::optional<double> scaled_error(const Problem& problem, double swept, const Outcome& outcome, double& budget) {
  constexpr double kMargin = 16;
  const double rounding = problem.precision == Precision::kFp32 ? 0x1p-24 : 0x1p-53;
  const double step_error = problem.is_adaptive() ? problem.tolerance + rounding : rounding;
  const auto expected = reference_state(problem, swept, outcome.time, {}, budget);
  if (!expected) return std::nullopt;
  const double size = 1 + distance(*expected, std::vector<double>(expected->size()));
  double spread = 2 * step_error * size;
  for (const bool alternates : {false, true}) {
    const auto jolted = reference_state(problem, swept, outcome.time, {2 * rounding, alternates}, budget);
    spread = std::max(spread, jolted ? distance(*jolted, *expected) : INFINITY);
  }
  constexpr double kMaxComparedSize = 1e15;  // beyond it, a float's products overflow
  if (size > kMaxComparedSize || kMargin * spread > kUnforeseeable * size) return std::nullopt;
  return distance(outcome.state, *expected) / (kMargin * spread);
}

void compare(const std::string& name, const Ensemble& ensemble, Checks& checks) {
  const Problem& problem = ensemble.problem();
  const std::vector<std::size_t> picked = checks.pick(problem.count, kMaxCompared);
  const std::vector<int> models(picked.begin(), picked.end());
  const std::vector<Outcome> outcomes = ensemble.outcomes(models);
  if (ensemble.is_done() && problem.is_adaptive()) {
    // Each model is compared at its own time below, which would let one that has stopped early pass.
    Comparison times;
    for (std::size_t i = 0; i < models.size(); ++i) {
      times.begin_element(models[i]);
      times.add(outcomes[i].fate == Fate::kSound ? outcomes[i].time : problem.duration, problem.duration);
    }
    checks.compare(name + ", the time reached", std::move(times), 0x1p-23 * problem.duration);  // rounded to fp32
  }
  double budget = kMaxCheckedSteps;
  Comparison errors;
  // Models are taken alternately from both ends of the list, so that both are covered even if the budget runs out.
  for (std::size_t turn = 0; turn < models.size() && budget > 0; ++turn) {
    const std::size_t i = turn % 2 == 0 ? turn / 2 : models.size() - 1 - (turn / 2);
    if (outcomes[i].time == 0 && problem.duration > 0) continue;
    const auto error = scaled_error(problem, problem.sweep.value(models[i], problem.count), outcomes[i], budget);
    if (!error) continue;
    errors.begin_element(models[i]);
    errors.add(*error, 0);
  }
  if (errors.actual.empty()) {
    checks.skip(name + ", since each model has yet to start, has diverged, is chaotic or takes too many steps");
    return;
  }
  const std::string full_name =
      fmt::format("{}, {} of {} models, as a fraction of the error allowed", name, errors.actual.size(), problem.count);
  checks.compare(full_name, std::move(errors), 1);
}

struct Solved {
  Outcome last;
  Census census;
};

Solved solve(const Frame& frame, Problem problem) {
  problem.precision = Precision::kFp64;
  Ensemble ensemble(frame.device, problem);
  ensemble.finish(frame.kernel);
  return {ensemble.outcomes(std::array{problem.count - 1}).front(), ensemble.census()};
}

void check_orders(const Frame& frame, Checks& checks) {
  // With no damping, Van der Pol's oscillator is a cosine.
  const std::vector<double> exact{2 * std::cos(2.0), -2 * std::sin(2.0)};
  for (const auto& [solver, name, order] : {std::tuple{Solver::kEuler, "euler", 1},
                                            {Solver::kRk4, "rk4", 4},
                                            {Solver::kBs23, "bs23", 3},
                                            {Solver::kBackwardEuler, "backward-euler", 1}}) {
    const auto run = [&, solver = solver](double dt, double tolerance) {
      const Problem problem{.model = Model::kVanDerPol,
                            .solver = solver,
                            .sweep = {0, 0},
                            .duration = 2,
                            .dt = dt,
                            .tolerance = tolerance};
      const auto [outcome, census] = solve(frame, problem);
      return std::pair{distance(outcome.state, exact),
                       problem.is_adaptive() ? static_cast<double>(census.attempts) : 2 / dt};
    };
    const auto [coarse_error, coarse_steps] = run(0.01, 1e-7);
    const auto [fine_error, fine_steps] = run(0.0025, 1e-10);
    const double measured = std::log(coarse_error / fine_error) / std::log(fine_steps / coarse_steps);
    checks.expect_within(fmt::format("{} has order {}, measured as {:.2f}", name, order, measured),
                         std::abs(measured - order), 0.1);
  }
}

/// A window divides the models among several launches, which must change nothing.
void check_in_pieces(const Frame& frame, Checks& checks) {
  const Problem problem{.solver = Solver::kRk4, .count = 601, .duration = 0.05, .dt = 0.01};
  Ensemble ensemble(frame.device, problem);
  while (!ensemble.is_done()) ensemble.advance(frame.kernel, 0);
  Ensemble whole(frame.device, problem);
  whole.finish(frame.kernel);
  const std::array models{0, 255, 256, 511, 512, 600};
  const std::vector<Outcome> actual = ensemble.outcomes(models);
  const std::vector<Outcome> expected = whole.outcomes(models);
  Comparison states;
  for (std::size_t i = 0; i < models.size(); ++i) {
    states.begin_element(models.at(i));
    for (int component = 0; component < 3; ++component)
      states.add(actual[i].state.at(component), expected[i].state.at(component));
  }
  checks.compare("the state, solved a few models at a time", std::move(states), 0);
}

void check_cable(const Frame& frame, Checks& checks) {
  constexpr double kCoupling = 300;
  const auto run = [&](Solver solver, double dt, LinearSolver linear = LinearSolver::kDense) {
    return solve(frame, {Model::kCable, solver, linear, Precision::kFp64, 9, {1, kCoupling}, 3, dt, 1e-9});
  };
  const std::vector<double> exact = cable_at(kCoupling, 3);
  checks.compare("the cable's closed form by rk4", compared(run(Solver::kRk4, 0.001).last.state, exact), 1e-10);
  checks.compare("the cable's closed form by bs23", compared(run(Solver::kBs23, 0.001).last.state, exact), 1e-7);
  constexpr double kLongStep = 0.01;  // six times the longest step at which forward Euler is stable
  const Solved banded = run(Solver::kBackwardEuler, kLongStep, LinearSolver::kBanded);
  checks.compare("dense against banded", compared(run(Solver::kBackwardEuler, kLongStep).last.state, banded.last.state),
                 1e-13);
  checks.compare("backward Euler is stable on a stiff cable", compared(banded.last.state, exact), 1e-5);
  const Solved forward = run(Solver::kEuler, kLongStep);
  checks.expect_within(
      "forward Euler is not, and is marked", forward.last.fate != Fate::kDiverged || forward.census.diverged == 0, 0,
      fmt::format("{} models are marked as diverged, and the last one should be", forward.census.diverged));
}

}  // namespace

void check_ensemble(Device device, Kernel kernel, const Ensemble& ensemble, Checks& checks) {
  constexpr int kFirstSteps = 24;
  compare("the state", ensemble, checks);
  Problem brief = ensemble.problem();
  brief.count = std::min<int>(brief.count, kMaxCompared);
  brief.tolerance = std::min(brief.tolerance, Problem().tolerance);
  brief.duration = std::min(brief.duration, kFirstSteps * brief.dt);
  Ensemble fresh(device, brief);
  fresh.finish(kernel);
  compare("the first steps", fresh, checks);
}

void check_solvers(const Frame& frame, Checks& checks) {
  check_orders(frame, checks);
  check_cable(frame, checks);
  check_in_pieces(frame, checks);

  constexpr double kRho = 5;
  const double arm = std::sqrt(8 * (kRho - 1) / 3);
  const Outcome rested = solve(frame, {.sweep = {kRho, kRho}, .duration = 40, .dt = 0.01}).last;
  checks.compare("Lorenz comes to its fixed point", compared(rested.state, std::array{arm, arm, kRho - 1}), 1e-9);

  // Only the second of the two is too stiff.
  const auto [outcome, census] = solve(
      frame, {.model = Model::kVanDerPol, .solver = Solver::kBs23, .count = 2, .sweep = {1, 1e9}, .max_steps = 3000});
  checks.expect_within(
      "a model that stalls is marked, and no other", outcome.fate != Fate::kStalled || census.stalled != 1, 0,
      fmt::format("{} of 2 models are marked as stalled, and only the second should be", census.stalled));
}

}  // namespace kernelscope::ode
