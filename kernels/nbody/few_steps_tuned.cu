// One block keeps all the bodies in shared memory, a thread for each, with a barrier where a launch would end.
// The latency of one thread's arithmetic bounds it.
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
