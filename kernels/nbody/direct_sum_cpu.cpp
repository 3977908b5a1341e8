// The simple kernel, with a body in each lane of the CPU's vectors. The square root and the division bound it.
#include <array>

#include "kernels/nbody/direct_sum.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::nbody {
namespace {

constexpr int kGroup = 32;
static_assert(kPadding % kGroup == 0);
/// This many bodies are summed separately and then added to the total. Adding each one straight to a large total would
/// round away much of a distant body's acceleration.
constexpr int kRun = 256;

template <typename Real>
KS_WIDE_SIMD void accelerate_group(const ForceJob<Real>& job, PairRange range, int first) {
  struct Lanes {
    std::array<Real, kGroup> x, y, z, w;
  };
  Lanes own{};
  for (int i = 0; i < kGroup; ++i) {
    own.x[i] = job.bodies[first + i].x;
    own.y[i] = job.bodies[first + i].y;
    own.z[i] = job.bodies[first + i].z;
  }
  const std::int64_t end = range.end_of(job.count);
  for (std::int64_t run = range.first_of(job.count); run < end; run += kRun) {
    Lanes sums{};
    for (std::int64_t index = run; index < std::min(run + kRun, end); ++index) {
      const Vec4<Real> other = job.bodies[index];
      const int own_lane = static_cast<int>(index) - first;
      for (int i = 0; i < kGroup; ++i) {
        const Vec4<Real> acceleration = acceleration_from(other, {own.x[i], own.y[i], own.z[i]}, job.softening_squared);
        sums.x[i] += acceleration.x;
        sums.y[i] += acceleration.y;
        sums.z[i] += acceleration.z;
        sums.w[i] += i == own_lane ? 0 : acceleration.w;
      }
    }
    for (int i = 0; i < kGroup; ++i) job.accelerations[first + i] += {sums.x[i], sums.y[i], sums.z[i], sums.w[i]};
  }
}

}  // namespace

template <typename Real>
void add_accelerations_on_cpu(const ForceJob<Real>& job, PairRange range) {
  const NamedLaunch named("direct sum");
#pragma omp parallel for schedule(dynamic) if (job.count > kGroup)
  for (int first = 0; first < job.count; first += kGroup) accelerate_group(job, range, first);
}

template void add_accelerations_on_cpu(const ForceJob<float>&, PairRange);
template void add_accelerations_on_cpu(const ForceJob<double>&, PairRange);

}  // namespace kernelscope::nbody
