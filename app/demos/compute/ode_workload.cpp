#include "app/demos/compute/ode_workload.h"

#include "app/demos/compute/ode_checks.h"

namespace kernelscope::ode {
namespace {

Demand demand_of(const Ensemble& ensemble) {
  const Problem& problem = ensemble.problem();
  const bool is_fp64 = problem.precision == Precision::kFp64;
  const auto state_bytes =
      static_cast<double>(describe(problem.model).start.size() * (is_fp64 ? sizeof(double) : sizeof(float)));
  const double bytes = 2 * state_bytes * problem.count;
  if (problem.model != Model::kLorenz) return {bytes};
  // These are instruction counts. Each evaluation of the derivative takes 6. Most of the others update the three
  // components of the state, or choose the size of the next step.
  constexpr double kInRk4Step = 45;
  constexpr double kInBs23Attempt = 60;
  if (problem.is_adaptive()) return {bytes, kInBs23Attempt * static_cast<double>(ensemble.census().attempts), is_fp64};
  const double steps = problem.count * static_cast<double>(problem.fixed_steps());
  return {bytes, problem.solver == Solver::kRk4 ? kInRk4Step * steps : 0, is_fp64};
}

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, const Problem& problem) {
  const auto ensemble = std::make_shared<Ensemble>(device, problem);
  const auto run = [=](Kernel kernel) {
    ensemble->restart();
    ensemble->finish(kernel);
  };
  return workload_of(
      {.work = {static_cast<double>(problem.count), "models"},
       .run = run,
       .check = [=](Kernel kernel, Checks& checks) { check_ensemble(device, kernel, *ensemble, checks); },
       .demand = [=] { return demand_of(*ensemble); }});
}

}  // namespace kernelscope::ode
