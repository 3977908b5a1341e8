#include "app/demos/nbody/workload.h"

#include "kernels/nbody/models.h"

namespace kernelscope::nbody {
namespace {

class OneStep final : public Workload {
 public:
  OneStep(Device device, std::span<const Body> bodies, Precision precision, const Physics& physics,
          Strictness strictness)
      : simulation_(Simulation::make(device, precision, bodies)),
        precision_(precision),
        physics_(physics),
        strictness_(strictness),
        bodies_(static_cast<int>(bodies.size())) {}

  void run(Kernel kernel) override {
    simulation_->configure(kernel, physics_);
    simulation_->advance(1);
  }

  void verify(Kernel kernel, Checks& checks) override {
    run(kernel);
    simulation_->require_sound();
    check_forces(*simulation_, kernel, precision_, physics_, checks, "forces", strictness_);
  }

  [[nodiscard]] Work work() const override {
    return work_of(cost_of_sum(bodies_, physics_), bodies_, physics_, precision_);
  }
  [[nodiscard]] Demand demand() const override {
    constexpr double kInstructionsForOneSide = 13;
    const bool is_fp64 = precision_ == Precision::kFp64;
    const double for_pair = is_fp64 ? 19 : 17;
    const double each = physics_.solver == Solver::kTree ? kInstructionsForOneSide : for_pair / 2;
    return {2.0 * bodies_ * 7 * (is_fp64 ? sizeof(double) : sizeof(float)),
            each * bodies_ * simulation_->interactions_per_body(), is_fp64};
  }

 private:
  std::unique_ptr<Simulation> simulation_;
  Precision precision_;
  Physics physics_;
  Strictness strictness_;
  int bodies_;
};

}  // namespace

Work work_of(double interactions, int bodies, const Physics& physics, Precision precision) {
  constexpr double kFp64Cost = 4;  // between a data-center GPU's 2 and a desktop one's 64
  const double cost = precision == Precision::kFp64 ? kFp64Cost : 1;
  if (physics.solver == Solver::kDirect) return {interactions, "interactions", cost};
  const double each = cost_of_sum(bodies, physics) / bodies;
  return {interactions / each, "bodies", cost * each};
}

std::unique_ptr<Workload> make_workload(Device device, std::span<const Body> bodies, Precision precision,
                                        const Physics& physics, Strictness strictness) {
  return std::make_unique<OneStep>(device, bodies, precision, physics, strictness);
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
