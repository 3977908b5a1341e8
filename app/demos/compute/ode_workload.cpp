#include "app/demos/compute/ode_workload.h"

#include "app/demos/compute/ode_checks.h"

namespace kernelscope::ode {
namespace {

class WholeSolve final : public Workload {
 public:
  WholeSolve(Device device, const Problem& problem) : device_(device), ensemble_(device, problem) {}

  void run(Kernel kernel) override {
    ensemble_.restart();
    ensemble_.finish(kernel);
  }

  void verify(Kernel kernel, Checks& checks) override {
    run(kernel);
    check_ensemble(device_, kernel, ensemble_, checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(ensemble_.problem().count), "models"}; }
  [[nodiscard]] Demand demand() const override {
    const Problem& problem = ensemble_.problem();
    const bool is_fp64 = problem.precision == Precision::kFp64;
    const double bytes =
        2 * work().amount *
        static_cast<double>(describe(problem.model).start.size() * (is_fp64 ? sizeof(double) : sizeof(float)));
    if (problem.model != Model::kLorenz) return {bytes};
    // A slope is 6 instructions. Most of the rest move the three components, or size the next step.
    constexpr double kInRk4Step = 45;
    constexpr double kInBs23Attempt = 60;
    if (problem.is_adaptive())
      return {bytes, kInBs23Attempt * static_cast<double>(ensemble_.census().attempts), is_fp64};
    return {
        bytes,
        problem.solver == Solver::kRk4 ? kInRk4Step * work().amount * static_cast<double>(problem.fixed_steps()) : 0,
        is_fp64};
  }

 private:
  Device device_;
  Ensemble ensemble_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, const Problem& problem) {
  return std::make_unique<WholeSolve>(device, problem);
}

}  // namespace kernelscope::ode
