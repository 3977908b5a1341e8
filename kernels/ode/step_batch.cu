#include "kernels/ode/step_batch.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::ode {
namespace {

/// The simple kernel: one thread per model, which loads and stores the state in global memory at every step.
template <typename Typed>
struct StepByStep {
  Typed batch;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    bool is_behind = true;
    for (int step = 0; step < batch.steps && is_behind; ++step)
      is_behind = batch.take_steps(batch.first + static_cast<int>(index), 1);
    batch.end(is_behind);
  }
};

}  // namespace

void run(Device device, Kernel kernel, const StepBatch& batch) {
  if (kernel == Kernel::kSimple) {
    with_types(batch, [&]<typename Typed>(const Typed& typed) {
      for_each(device, "ode", batch.models, StepByStep<Typed>{typed});
    });
  } else if (!device.is_gpu()) {
    run_on_cpu(batch);
  } else if constexpr (kBuiltWithCuda) {
    run_tuned(batch);
  }
}

}  // namespace kernelscope::ode
