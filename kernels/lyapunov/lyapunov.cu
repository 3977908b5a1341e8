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
                  std::span<float> exponents, LaunchSizer& sizer) {
  if (exponents.empty()) return;
  const int width = grid.extent.x;
  const bool is_simple = kernel == Kernel::kSimple;
  // The simple kernel's step has a logarithm, and converts it to fp64 to add it.
  const double step_cost = is_simple ? 30 + (2 * kInstructionCost<double>) : 4;
  const Parts all{.count = std::ssize(exponents) / width,
                  .cost_each = step_cost * orbit.steps() * width,
                  .threads_each = 1.0 * (is_simple ? width : divide_up(width, kVoxelsInThread))};
  sizer.launch_all(device, kernel, all, [&](std::int64_t first, std::int64_t count) {
    const Rows rows{orbit,
                    grid,
                    first_row + static_cast<int>(first),
                    static_cast<int>(count),
                    exponents.data() + (first * width),
                    letter_fractions(orbit)};
    if (is_simple) {
      for_each(device, "lyapunov", count * width, VoxelExponent{rows});
    } else if (!device.is_gpu()) {
      compute_rows_on_cpu(rows);
    } else if constexpr (kBuiltWithCuda) {
      compute_rows_tuned(rows);
    }
  });
}

}  // namespace kernelscope::lyapunov
