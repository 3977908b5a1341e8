#include "kernels/nbody/direct_sum.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

/// The simple kernel: one thread per body, which adds up the accelerations due to all the other bodies.
template <typename Real>
struct AccelerateBody {
  ForceJob<Real> job;
  int first, end;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto self = static_cast<int>(index);
    const Vec3<Real> position = job.bodies[index].xyz();
    Vec4<Real> sum{};
    for (int other = first; other < end; ++other) {
      Vec4<Real> body = job.bodies[other];
      // A mass of 0 leaves the body itself out, with no branch in the loop.
      body.w = other == self ? 0 : body.w;
      sum += acceleration_from(body, position, job.softening_squared);
    }
    job.accelerations[index] += sum;
  }
};

}  // namespace

template <typename Real>
void add_accelerations(Device device, Kernel kernel, const ForceJob<Real>& job, PairRange range) {
  if (kernel == Kernel::kSimple) {
    for_each(device, "direct sum", job.count,
             AccelerateBody<Real>{job, static_cast<int>(range.first_of(job.count)),
                                  static_cast<int>(range.end_of(job.count))});
  } else if (!device.is_gpu()) {
    add_accelerations_on_cpu(job, range);
  } else if constexpr (kBuiltWithCuda) {
    add_accelerations_tuned(device, job, range);
  }
}

template void add_accelerations(Device, Kernel, const ForceJob<float>&, PairRange);
template void add_accelerations(Device, Kernel, const ForceJob<double>&, PairRange);

}  // namespace kernelscope::nbody
