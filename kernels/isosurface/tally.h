#pragma once

#include <cstdint>
#include <span>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::isosurface {

/// What some samples add to the mesh or, once scanned, what comes before them.
struct Tally {
  std::uint32_t points;
  std::uint32_t vertices;
  std::uint32_t triangles;  // alone can pass 32 bits, and then sticks at the top

  KS_HOST_DEVICE friend Tally operator+(Tally a, Tally b) {
    const std::uint32_t sum = a.triangles + b.triangles;
    return {a.points + b.points, a.vertices + b.vertices, sum < a.triangles ? UINT32_MAX : sum};
  }
};

/// Replaces each by the sum of those before it.
void scan(Device device, std::span<Tally> tallies, Buffer<std::byte>& scratch);

}  // namespace kernelscope::isosurface
