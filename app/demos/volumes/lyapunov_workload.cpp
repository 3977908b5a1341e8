#include "app/demos/volumes/lyapunov_workload.h"

#include "app/core/canvas.h"

namespace kernelscope::lyapunov {

std::unique_ptr<Workload> make_workload(Device device, const Orbit& orbit, const RateGrid& grid,
                                        Strictness strictness) {
  constexpr double kInstructionsInStep = 3;
  const auto exponents = std::make_shared<Buffer<float>>(device, count_of(grid.extent));
  const auto sizer = std::make_shared<LaunchSizer>();
  const auto run = [=](Kernel kernel) { compute_rows(device, kernel, orbit, grid, 0, exponents->span(), *sizer); };
  const Work work{static_cast<double>(exponents->size()), "voxels"};
  return workload_of(
      {.work = work,
       .run = run,
       .poison = [=] { exponents->fill_with_byte(kFloatPoison); },
       .check = [=](Kernel,
                    Checks& checks) { check_exponents(orbit, grid, strictness, *exponents, grid.rows(), checks); },
       .demand =
           [=] { return Demand{work.amount * sizeof(float), work.amount * orbit.steps() * kInstructionsInStep}; }});
}

}  // namespace kernelscope::lyapunov
