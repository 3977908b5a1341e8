#include "kernels/peak/peak.h"

#include <array>

#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

template <typename Real>
struct Count {
  static constexpr int kChains = 8;  // independent chains of multiply-adds hide each other's latency
  static constexpr int kUnrolled = 64;

  Real one;  // passed at run time, so that the compiler cannot simplify the multiplication away
  Real* counts;

  KS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::array<Real, kChains> sums{};
    for (int chain = 0; chain < kChains; ++chain) sums[chain] = static_cast<Real>(chain);
    for (int done = 0; done < kMultiplyAddsInThread; done += kChains * kUnrolled) {
      KS_UNROLL
      for (int turn = 0; turn < kChains * kUnrolled; ++turn) sums[turn % kChains] = (sums[turn % kChains] * one) + 1;
    }
    Real count = 0;
    for (int chain = 0; chain < kChains; ++chain) count += sums[chain] - static_cast<Real>(chain);
    counts[thread] = count;
  }
};

}  // namespace

template <typename Real>
void count_by_multiply_adds(Device device, Real one, std::span<Real> counts) {
  for_each(device, "multiply-adds", counts.size(), Count<Real>{one, counts.data()});
}

template void count_by_multiply_adds(Device, float, std::span<float>);
template void count_by_multiply_adds(Device, double, std::span<double>);

}  // namespace kernelscope
