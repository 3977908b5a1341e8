#include <cmath>

#include "kernels/lyapunov/lyapunov.h"

namespace kernelscope::lyapunov {

double reference_exponent(const Orbit& orbit, Vec3d rates) {
  const std::array<double, kLetters> rate_of{rates.x, rates.y, rates.z, orbit.d};
  double v = 0.5;
  double sum = 0;
  for (int step = 0; step < orbit.settle + orbit.iterations; ++step) {
    const double r = rate_of.at(orbit.sequence.letters.at(step % orbit.sequence.length));
    v = r * v * (1 - v);
    if (step >= orbit.settle) sum += std::log(std::abs(r * (1 - (2 * v))));
  }
  return sum / orbit.iterations;
}

}  // namespace kernelscope::lyapunov
