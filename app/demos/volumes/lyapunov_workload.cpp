#include "app/demos/volumes/lyapunov_workload.h"

#include <algorithm>
#include "app/core/canvas.h"

namespace kernelscope::lyapunov {

Work work_of(const Orbit& orbit, std::size_t voxels) { return {static_cast<double>(voxels), "voxels", orbit.steps()}; }

std::unique_ptr<Workload> make_workload(Device device, const Orbit& orbit, const RateGrid& grid,
                                        Strictness strictness) {
  // A desktop GPU's driver stops a kernel that runs for seconds, so the work is split into launches of this many steps.
  // The simple kernel takes about a quarter of a second for each.
  constexpr double kStepsInLaunch = 2e11;
  constexpr double kInstructionsInStep = 3;
  const auto exponents = std::make_shared<Buffer<float>>(device, count_of(grid.extent));
  const auto run = [=](Kernel kernel) {
    const std::size_t width = grid.extent.x;
    const auto rows = static_cast<int>(std::min<double>(kStepsInLaunch / (orbit.steps() * grid.extent.x), grid.rows()));
    for (int first = 0; first < grid.rows(); first += rows) {
      compute_rows(device, kernel, orbit, grid, first,
                   exponents->span().subspan(first * width, std::min(rows, grid.rows() - first) * width));
    }
  };
  const Work work = work_of(orbit, exponents->size());
  return workload_of(
      {.work = work,
       .run = run,
       .poison = [=] { exponents->fill_with_byte(kFloatPoison); },
       .check = [=](Kernel,
                    Checks& checks) { check_exponents(orbit, grid, strictness, *exponents, grid.rows(), checks); },
       .demand = [=] { return Demand{work.amount * sizeof(float), work.effort() * kInstructionsInStep}; }});
}

}  // namespace kernelscope::lyapunov
