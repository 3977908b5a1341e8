// The tuned kernel's idea across SIMD lanes. A logarithm does not vectorise, so the product's exponent bits are
// moved into an integer instead, and one logarithm at the end takes what is left.
#include <bit>

#include "kernels/lyapunov/rows.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::lyapunov {
namespace {

constexpr int kLanes = 32;
constexpr unsigned kFractionBits = 23;
constexpr std::uint32_t kFractionMask = (1U << kFractionBits) - 1;
constexpr auto kHeadroomPattern = std::bit_cast<std::uint32_t>(kHeadroom / 2);
constexpr float kVanished = 0x1p-126F;  // an orbit that dies out would stay among slow subnormal numbers

using Lanes = std::array<float, kLanes>;

KS_WIDE_SIMD void compute_run(const Rows& rows, int first_x, int row) {
  const Rates rates = rows.rates(first_x, row);
  std::array<Lanes, kLetters> rate;
  Lanes v;
  Lanes product;
  std::array<int, kLanes> doublings{};
  for (int lane = 0; lane < kLanes; ++lane) rate[0][lane] = rows.rate_a(first_x + lane);
  for (int letter = 1; letter < kLetters; ++letter) rate[letter].fill(rates.of(letter));
  v.fill(0.5F);
  product.fill(std::bit_cast<float>(kHeadroomPattern));

  int cursor = 0;
  for (int step = 0; step < rows.orbit.settle; ++step) {
    const Lanes& r = rate[rows.take_letter(cursor)];
    for (int lane = 0; lane < kLanes; ++lane) v[lane] = r[lane] * v[lane] * (1 - v[lane]);
  }
  for (int left = rows.orbit.iterations; left > 0; left -= kFactorsInProduct) {
    for (int factor = std::min(left, kFactorsInProduct); factor > 0; --factor) {
      const Lanes& r = rate[rows.take_letter(cursor)];
      for (int lane = 0; lane < kLanes; ++lane) {
        v[lane] = r[lane] * v[lane] * (1 - v[lane]);
        product[lane] *= 1 - (2 * v[lane]);
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto bits = std::bit_cast<std::uint32_t>(std::abs(product[lane]));
      doublings[lane] += static_cast<int>(bits >> kFractionBits) - static_cast<int>(kHeadroomPattern >> kFractionBits);
      product[lane] = std::bit_cast<float>(bits == 0 ? 0 : (bits & kFractionMask) | kHeadroomPattern);
      v[lane] = v[lane] < kVanished ? 0 : v[lane];
    }
  }

  const float other_parts = rows.part_of_b_to_d(rates);
  for (int lane = 0; lane < std::min(kLanes, rows.grid.extent.x - first_x); ++lane) {
    const float rest = std::log2(product[lane] / std::bit_cast<float>(kHeadroomPattern));
    rows.exponent(first_x + lane, row) =
        rows.finish(static_cast<float>(doublings[lane]) + rest, rate[0][lane], other_parts);
  }
}

}  // namespace

void compute_rows_on_cpu(const Rows& rows) {
  const NamedLaunch named("lyapunov");
  const int row_runs = divide_up(rows.grid.extent.x, kLanes);
#pragma omp parallel for schedule(dynamic, 16)
  for (int run = 0; run < rows.count * row_runs; ++run) compute_run(rows, (run % row_runs) * kLanes, run / row_runs);
}

}  // namespace kernelscope::lyapunov
