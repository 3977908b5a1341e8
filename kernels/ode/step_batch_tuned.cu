// The tuned ODE kernel. One thread integrates one model. Threads do not communicate, so there is no shared memory.
//
// The simple kernel loads and stores the model's state at every step. Here the state stays in registers for a whole
// batch of a thousand steps, and global memory is used only at its start and end. An RK4 step of the Lorenz system is
// then 45 multiply-adds and nothing else. The lanes of a warp have adjacent values of the swept parameter, so they need
// about the same number of adaptive steps and diverge little. The kernel is compute-bound.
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
