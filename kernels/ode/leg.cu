#include "kernels/ode/leg.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::ode {
namespace {

/// The simple kernel: a thread for each model reads it, takes one step and writes it, again and again.
template <typename Typed>
struct StepByStep {
  Typed leg;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    bool is_behind = true;
    for (int step = 0; step < leg.steps && is_behind; ++step)
      is_behind = leg.take_steps(leg.first + static_cast<int>(index), 1);
    leg.end(is_behind);
  }
};

}  // namespace

void run(Device device, Kernel kernel, const Leg& leg) {
  if (kernel == Kernel::kSimple) {
    with_types(leg, [&]<typename Typed>(const Typed& typed) {
      for_each(device, "ode", leg.models, StepByStep<Typed>{typed});
    });
  } else if (!device.is_gpu()) {
    run_on_cpu(leg);
  } else if constexpr (kBuiltWithCuda) {
    run_tuned(leg);
  }
}

}  // namespace kernelscope::ode
