#include "kernels/ode/models.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::ode {

Description describe(Model model, double highest) {
  return with_model(model, [highest]<typename System>(System) {
    static_assert(System::kSize <= kMaxComponents);
    Description description = System::describe(highest);
    description.is_banded = System::kBand < System::kSize - 1;
    return description;
  });
}

std::int64_t Problem::fixed_steps() const {
  constexpr double kRounding = 1 - 1e-12;  // 0.07 / 0.01 is a little over 7
  const double steps = std::ceil(duration / dt * kRounding);
  if (steps > kMaxFixedSteps) throw InputError("--duration over --dt is more than the limit of a billion steps");
  return static_cast<std::int64_t>(steps);
}

}  // namespace kernelscope::ode
