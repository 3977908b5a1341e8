#pragma once

#include <cstdint>
#include <span>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::isosurface {

/// The amount of mesh that a group of samples produces. After the prefix sum, it is the total of all earlier groups.
struct Tally {
  std::uint32_t points;
  std::uint32_t vertices;
  std::uint32_t triangles;  // only this count can overflow 32 bits, so it saturates

  KS_HOST_DEVICE friend Tally operator+(Tally a, Tally b) {
    const std::uint32_t sum = a.triangles + b.triangles;
    return {a.points + b.points, a.vertices + b.vertices, sum < a.triangles ? UINT32_MAX : sum};
  }
};

/// An exclusive prefix sum: replaces each tally by the sum of those before it.
void scan(Device device, std::span<Tally> tallies, Buffer<std::byte>& scratch);

}  // namespace kernelscope::isosurface
