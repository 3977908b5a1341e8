#include "app/modes/ceilings.h"

#include <algorithm>

#include <utility>
#include "app/core/canvas.h"
#include "app/modes/timing.h"
#include "kernels/peak/peak.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope {
namespace {

double copied_bytes(Device device) {
  constexpr std::uint8_t kMark = 0x5A;
  // Far more than any cache holds.
  const std::size_t bytes = std::min(std::size_t{1} << (device.is_gpu() ? 30U : 28U), (free_bytes(device) / 4) + 1);
  Buffer<std::uint8_t> from(device, bytes);
  Buffer<std::uint8_t> to(device, bytes);
  from.fill_with_byte(kMark);
  to.fill_with_byte(kPixelPoison);
  const double milliseconds = time_runs(device, [&] { copy_bytes(device, to.data(), from.data(), bytes); }).median_ms;
  if (std::cmp_not_equal(std::ranges::count(to.download(), kMark), bytes))
    throw std::runtime_error(device.name() + " copies wrongly");
  return 2000 * static_cast<double>(bytes) / milliseconds;
}

template <typename Real>
double multiply_adds(Device device) {
  constexpr std::size_t kThreadsInMultiprocessor = 16384;  // several waves, so that the last one matters little
  Buffer<Real> counts(device, kThreadsInMultiprocessor * device.info().multiprocessors);
  counts.fill_with_byte(kFloatPoison);
  const double milliseconds =
      time_runs(device, [&] { count_by_multiply_adds<Real>(device, 1, counts.span()); }).median_ms;
  if (std::cmp_not_equal(std::ranges::count(counts.download(), kMultiplyAddsInThread), counts.size()))
    throw std::runtime_error(device.name() + " multiplies and adds wrongly");
  return 1000 * static_cast<double>(counts.size()) * kMultiplyAddsInThread / milliseconds;
}

}  // namespace

Ceilings measure_ceilings(Device device) {
  if (!device.is_gpu()) return {copied_bytes(device)};
  return {copied_bytes(device), multiply_adds<float>(device), multiply_adds<double>(device)};
}

std::optional<Utilization> utilization_of(const Demand& demand, double milliseconds, const Ceilings& ceilings) {
  const auto fraction = [&](double amount, double ceiling) {
    return ceiling > 0 ? 1000 * amount / milliseconds / ceiling : 0;
  };
  const Utilization memory{fraction(demand.bytes, ceilings.copied_bytes), "copy"};
  const Utilization arithmetic = demand.is_fp64
                                     ? Utilization{fraction(demand.operations, ceilings.fp64_multiply_adds), "fp64"}
                                     : Utilization{fraction(demand.operations, ceilings.fp32_multiply_adds), "fp32"};
  const Utilization nearest = std::ranges::max(memory, arithmetic, {}, &Utilization::fraction);
  return nearest.fraction > 0 ? std::optional(nearest) : std::nullopt;
}

}  // namespace kernelscope
