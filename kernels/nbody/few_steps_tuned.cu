// Runs many steps of a small system in one launch, because with so few bodies a launch takes far longer than the
// arithmetic of a step. A single block keeps all positions, velocities and accelerations in shared memory. Each thread
// moves one body, and sums its acceleration in registers. __syncthreads() separates the halves of a step, where the
// general code needs a new launch. There are too few warps to hide latency, so the speed is limited by one thread's
// chain of dependent arithmetic.
#include "kernels/nbody/few_steps.h"
#include "kernels/runtime/cuda_check.h"

namespace kernelscope::nbody {
namespace {

template <typename Real>
__global__ void __launch_bounds__(kMaxInSmallSystem) steps_kernel(FewSteps<Real> job) {
  __shared__ Vec4<Real> bodies[kMaxInSmallSystem];
  __shared__ Vec4<Real> velocities[kMaxInSmallSystem];
  __shared__ Vec4<Real> accelerations[kMaxInSmallSystem];
  const Moment<Real> moment{bodies, velocities, accelerations};
  const int body = threadIdx.x;
  moment.copy(job.now, body);
  for (int step = 0; step < job.steps; ++step) {
    job.drift(moment, step, body);
    __syncthreads();
    job.settle(moment, step, body);
    __syncthreads();
  }
  job.now.copy(moment, body);
}

}  // namespace

template <typename Real>
void take_steps_tuned(const FewSteps<Real>& job) {
  launch("nbody steps", [&] { steps_kernel<<<1, job.count>>>(job); });
}

template void take_steps_tuned(const FewSteps<float>&);
template void take_steps_tuned(const FewSteps<double>&);

}  // namespace kernelscope::nbody
