// Samples on a three-dimensional grid, x fastest.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/runtime/vector.h"

namespace kernelscope {

using Vec3i = Vec3<int>;

/// So that a sample's index, and that of any of its three edges, fits 32 bits.
inline constexpr std::size_t kMaxSamples = std::size_t{1} << 30U;

KS_HOST_DEVICE constexpr std::size_t count_of(Vec3i extent) {
  return static_cast<std::size_t>(extent.x) * static_cast<std::size_t>(extent.y) * static_cast<std::size_t>(extent.z);
}

KS_HOST_DEVICE constexpr std::size_t index_in(Vec3i extent, Vec3i point) {
  return (((static_cast<std::size_t>(point.z) * extent.y) + point.y) * extent.x) + point.x;
}

KS_HOST_DEVICE constexpr Vec3i point_in(Vec3i extent, std::size_t index) {
  const auto place = static_cast<unsigned>(index);  // 32-bit division is far cheaper
  const unsigned row = place / static_cast<unsigned>(extent.x);
  return {static_cast<int>(place % static_cast<unsigned>(extent.x)),
          static_cast<int>(row % static_cast<unsigned>(extent.y)),
          static_cast<int>(row / static_cast<unsigned>(extent.y))};
}

template <typename T>
KS_HOST_DEVICE constexpr Vec3<T> all_axes(T value) {
  return {value, value, value};
}

/// Bits 0, 1 and 2 of a cell's corner are its x, y and z.
KS_HOST_DEVICE constexpr Vec3i corner_offset(int corner) { return {corner & 1, (corner >> 1) & 1, corner >> 2}; }
KS_HOST_DEVICE constexpr Vec3i axis_step(int axis) { return corner_offset(1 << axis); }
inline constexpr int kCellCorners = 8;

KS_HOST_DEVICE inline int floor_of(float value) {
  const int cut = static_cast<int>(value);  // std::floor is a call on a plain x86-64
  return value < static_cast<float>(cut) ? cut - 1 : cut;
}
KS_HOST_DEVICE inline Vec3i floor_of(Vec3f place) { return {floor_of(place.x), floor_of(place.y), floor_of(place.z)}; }

/// Interpolates `at(corner)` trilinearly over a cell. `fraction` is the position in the cell, from 0 to 1 on each axis.
template <typename At>
KS_HOST_DEVICE float trilinear(Vec3f fraction, const At& at) {
  const auto blend = [](float from, float to, float part) { return from + ((to - from) * part); };
  const auto row = [&](int first) { return blend(at(first), at(first + 1), fraction.x); };
  return blend(blend(row(0), row(2), fraction.y), blend(row(4), row(6), fraction.y), fraction.z);
}

/// Does not own its samples.
struct Field {
  const float* values = nullptr;
  Vec3i extent;
  /// Further samples on every side, so that a block of a larger field has its neighbours' gradients at its faces.
  int apron = 0;

  [[nodiscard]] KS_HOST_DEVICE Vec3i stored() const { return extent + all_axes(2 * apron); }
  [[nodiscard]] KS_HOST_DEVICE float at(Vec3i point) const {
    return values[index_in(stored(), point + all_axes(apron))];
  }
  /// The apron counts.
  [[nodiscard]] KS_HOST_DEVICE bool holds(Vec3i point) const {
    return point.x >= -apron && point.y >= -apron && point.z >= -apron && point.x < extent.x + apron &&
           point.y < extent.y + apron && point.z < extent.z + apron;
  }
};

}  // namespace kernelscope
