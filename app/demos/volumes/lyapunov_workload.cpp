#include "app/demos/volumes/lyapunov_workload.h"

#include <algorithm>
#include "app/core/canvas.h"

namespace kernelscope::lyapunov {
namespace {

/// A desktop GPU ends a launch of seconds; the simple kernel takes about a quarter of one for this.
constexpr double kStepsInLaunch = 2e11;

class WholeVolume final : public Workload {
 public:
  WholeVolume(Device device, const Orbit& orbit, const RateGrid& grid, Strictness strictness)
      : orbit_(orbit), grid_(grid), strictness_(strictness), exponents_(device, count_of(grid.extent)) {}

  void run(Kernel kernel) override {
    const std::size_t width = grid_.extent.x;
    const auto rows =
        static_cast<int>(std::min<double>(kStepsInLaunch / (orbit_.steps() * grid_.extent.x), grid_.rows()));
    for (int first = 0; first < grid_.rows(); first += rows) {
      compute_rows(exponents_.device(), kernel, orbit_, grid_, first,
                   exponents_.span().subspan(first * width, std::min(rows, grid_.rows() - first) * width));
    }
  }

  void verify(Kernel kernel, Checks& checks) override {
    exponents_.fill_with_byte(kFloatPoison);
    run(kernel);
    check_exponents(orbit_, grid_, strictness_, exponents_, grid_.rows(), checks);
  }

  [[nodiscard]] Work work() const override { return work_of(orbit_, exponents_.size()); }
  [[nodiscard]] Demand demand() const override {
    constexpr double kInstructionsInStep = 3;
    return {work().amount * sizeof(float), work().amount * orbit_.steps() * kInstructionsInStep};
  }

 private:
  Orbit orbit_;
  RateGrid grid_;
  Strictness strictness_;
  Buffer<float> exponents_;
};

}  // namespace

Work work_of(const Orbit& orbit, std::size_t voxels) { return {static_cast<double>(voxels), "voxels", orbit.steps()}; }

std::unique_ptr<Workload> make_workload(Device device, const Orbit& orbit, const RateGrid& grid,
                                        Strictness strictness) {
  return std::make_unique<WholeVolume>(device, orbit, grid, strictness);
}

}  // namespace kernelscope::lyapunov
