// A thread keeps its model in registers for a whole leg of a thousand steps, so memory is touched only at the ends, and
// an RK4 step of Lorenz is 45 multiply-adds with nothing between them. Neighbours in the sweep need about as many
// adaptive steps as each other, so a warp stays together. Arithmetic bounds it.
#include "kernels/ode/leg.h"
#include "kernels/runtime/cuda_check.h"

namespace kernelscope::ode {
namespace {

constexpr int kThreads = 128;

template <typename Typed>
__global__ void __launch_bounds__(kThreads) leg_kernel(Typed leg) {
  const int index = (blockIdx.x * kThreads) + threadIdx.x;
  if (index < leg.models) leg.end(leg.take_steps(leg.first + index, leg.steps));
}

}  // namespace

void run_tuned(const Leg& leg) {
  with_types(leg, [&](const auto& typed) { leg_kernel<<<divide_up(leg.models, kThreads), kThreads>>>(typed); });
  check_launch("ode");
}

}  // namespace kernelscope::ode
