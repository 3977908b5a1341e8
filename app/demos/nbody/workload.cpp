#include "app/demos/nbody/workload.h"

#include "kernels/nbody/models.h"

namespace kernelscope::nbody {

Work work_of(double interactions, int bodies, const Physics& physics) {
  if (physics.solver == Solver::kDirect) return {interactions, "interactions"};
  return {interactions / (cost_of_sum(bodies, physics) / bodies), "bodies"};
}

std::unique_ptr<Workload> make_workload(Device device, std::span<const Body> bodies, Precision precision,
                                        const Physics& physics, Strictness strictness) {
  const std::shared_ptr simulation = Simulation::make(device, precision, bodies);
  const auto count = static_cast<int>(bodies.size());
  const auto run = [=](Kernel kernel) {
    simulation->configure(kernel, physics);
    simulation->advance(1);
  };
  const auto check = [=](Kernel kernel, Checks& checks) {
    simulation->require_sound();
    check_forces(*simulation, kernel, precision, physics, checks, "forces", strictness);
  };
  const auto demand = [=] {
    constexpr double kInstructionsForOneSide = 13;
    const bool is_fp64 = precision == Precision::kFp64;
    const double for_pair = is_fp64 ? 19 : 17;
    const double each = physics.solver == Solver::kTree ? kInstructionsForOneSide : for_pair / 2;
    return Demand{2.0 * count * 7 * (is_fp64 ? sizeof(double) : sizeof(float)),
                  each * count * simulation->interactions_per_body(), is_fp64};
  };
  return workload_of(
      {.work = work_of(cost_of_sum(count, physics), count, physics), .run = run, .check = check, .demand = demand});
}

std::vector<Case> standard_cases(const Frame& frame) {
  const auto of = [&](const char* name, int kibibodies, Precision precision, Solver solver) -> Case {
    return {name, [=] {
              return make_workload(frame.device, make_bodies(Model::kPlummer, kibibodies * 1024, frame.seed), precision,
                                   {.solver = solver}, Strictness::kPlainRatio);
            }};
  };
  using enum Precision;
  using enum Solver;
  const Case small = of("nbody/fp32-16k", 16, kFp32, kDirect);
  if (!frame.device.is_gpu())
    return {small, of("nbody/fp64-8k", 8, kFp64, kDirect), of("nbody/tree-16k", 16, kFp32, kTree)};
  return {small, of("nbody/fp32-256k", 256, kFp32, kDirect), of("nbody/fp64-256k", 256, kFp64, kDirect),
          of("nbody/tree-1m", 1024, kFp32, kTree)};
}

}  // namespace kernelscope::nbody
