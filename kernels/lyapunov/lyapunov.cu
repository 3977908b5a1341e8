#include "kernels/lyapunov/lyapunov.h"

#include "kernels/lyapunov/rows.h"
#include "kernels/runtime/for_each.h"
#include "kernels/runtime/image.h"

namespace kernelscope::lyapunov {
namespace {

/// The simple kernel: a thread for each voxel, and a logarithm for each step.
struct VoxelExponent {
  Rows rows;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, row] = position_of(index, rows.grid.extent.x);
    const Rates rates = rows.rates(x, row);
    float v = 0.5F;
    double sum = 0;
    int cursor = 0;
    for (int step = -rows.orbit.settle; step < rows.orbit.iterations; ++step) {
      const float r = rates.of(rows.take_letter(cursor));
      v = r * v * (1 - v);
      if (step >= 0) sum += std::log(std::abs(r * (1 - (2 * v))));
    }
    rows.exponents[index] = static_cast<float>(sum / rows.orbit.iterations);
  }
};

Rates letter_fractions(const Orbit& orbit) {
  std::array<int, kLetters> uses{};
  const int length = orbit.sequence.length;
  for (int step = 0; step < std::min(length, orbit.iterations); ++step) {
    uses.at(orbit.sequence.letters.at((orbit.settle + step) % length)) += divide_up(orbit.iterations - step, length);
  }
  const auto fraction = [&](int letter) {
    return static_cast<float>(uses.at(letter)) / static_cast<float>(orbit.iterations);
  };
  return {fraction(0), fraction(1), fraction(2), fraction(3)};
}

}  // namespace

void compute_rows(Device device, Kernel kernel, const Orbit& orbit, const RateGrid& grid, int first_row,
                  std::span<float> exponents) {
  if (exponents.empty()) return;
  const Rows rows{orbit,
                  grid,
                  first_row,
                  static_cast<int>(exponents.size() / grid.extent.x),
                  exponents.data(),
                  letter_fractions(orbit)};
  if (kernel == Kernel::kSimple) {
    for_each(device, "lyapunov", exponents.size(), VoxelExponent{rows});
  } else if (!device.is_gpu()) {
    compute_rows_on_cpu(rows);
  } else if constexpr (kBuiltWithCuda) {
    compute_rows_tuned(rows);
  }
}

}  // namespace kernelscope::lyapunov
