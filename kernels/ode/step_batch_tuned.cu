// A thread keeps its model in registers for a whole batch of a thousand steps, so memory is touched only at the ends,
// and an RK4 step of Lorenz is 45 multiply-adds with nothing between them. Neighbours in the sweep need about as many
// adaptive steps as each other, so a warp stays together. Arithmetic bounds it.
#include "kernels/ode/step_batch.h"
#include "kernels/runtime/cuda_check.h"

namespace kernelscope::ode {
namespace {

constexpr int kThreads = 128;

template <typename Typed>
__global__ void __launch_bounds__(kThreads) step_batch_kernel(Typed batch) {
  const int index = (blockIdx.x * kThreads) + threadIdx.x;
  if (index < batch.models) batch.end(batch.take_steps(batch.first + index, batch.steps));
}

}  // namespace

void run_tuned(const StepBatch& batch) {
  launch("ode", [&] {
    with_types(batch,
               [&](const auto& typed) { step_batch_kernel<<<divide_up(batch.models, kThreads), kThreads>>>(typed); });
  });
}

}  // namespace kernelscope::ode
