#include "kernels/raytracer/wide_bvh.h"

namespace kernelscope::raytracer {

KS_WIDE_SIMD std::uint32_t slots_met_out_of_line(const std::array<Slabs, 3>& slabs, float reach) {
  return slots_met(slabs, reach);
}

}  // namespace kernelscope::raytracer
