#include "kernels/nbody/direct_sum.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

/// This many bodies are summed separately and then added to the total, which rounds less than adding them one by one.
/// A launch takes whole runs, so the rounding does not depend on how the sum is divided among launches.
constexpr int kBodiesInRun = 64;

/// The simple kernel: one thread per body, which adds up the accelerations due to all the other bodies.
template <typename Real>
struct AccelerateBody {
  ForceJob<Real> job;
  int first, end;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto self = static_cast<int>(index);
    const Vec3<Real> position = job.bodies[index].xyz();
    Vec4<Real> total = job.accelerations[index];
    for (int run = first; run < end; run += kBodiesInRun) {
      Vec4<Real> sum{};
      for (int other = run; other < std::min(run + kBodiesInRun, end); ++other) {
        Vec4<Real> body = job.bodies[other];
        // A mass of 0 leaves the body itself out, with no branch in the loop.
        body.w = other == self ? 0 : body.w;
        sum += acceleration_from(body, position, job.softening_squared);
      }
      total += sum;
    }
    job.accelerations[index] = total;
  }
};

}  // namespace

template <typename Real>
void add_accelerations(Device device, Kernel kernel, const ForceJob<Real>& job, PairRange range) {
  if (kernel == Kernel::kSimple) {
    const int runs = divide_up(job.count, kBodiesInRun);
    const int first = kBodiesInRun * static_cast<int>(range.first_of(runs));
    const int end = std::min(kBodiesInRun * static_cast<int>(range.end_of(runs)), job.count);
    for_each(device, "direct sum", job.count, AccelerateBody<Real>{job, first, end});
  } else if (!device.is_gpu()) {
    add_accelerations_on_cpu(job, range);
  } else if constexpr (kBuiltWithCuda) {
    add_accelerations_tuned(device, job, range);
  }
}

template void add_accelerations(Device, Kernel, const ForceJob<float>&, PairRange);
template void add_accelerations(Device, Kernel, const ForceJob<double>&, PairRange);

}  // namespace kernelscope::nbody
