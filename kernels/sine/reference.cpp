#include <cmath>

#include "kernels/sine/sine.h"

namespace kernelscope {

Vec3d reference_vertex(const Wave& wave, double time, int x, int y) {
  const double u = (2.0 * x / wave.grid) - 1;
  const double v = (2.0 * y / wave.grid) - 1;
  return {u, std::sin((wave.frequency * u) + time) * std::cos((wave.frequency * v) + time) / 2, v};
}

}  // namespace kernelscope
