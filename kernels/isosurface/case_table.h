#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/runtime/portable.h"

namespace kernelscope::isosurface {

inline constexpr int kMaxCellTriangles = 5;

/// One of a cell's twelve edges, identified by the corner where it starts and the axis that it runs along.
struct CellEdge {
  std::uint8_t code;

  static constexpr CellEdge from(int corner, int axis) { return {static_cast<std::uint8_t>((axis << 3) | corner)}; }
  [[nodiscard]] KS_HOST_DEVICE constexpr int corner() const { return code & 7; }
  [[nodiscard]] KS_HOST_DEVICE constexpr int axis() const { return code >> 3; }
};

struct CellCase {
  std::uint8_t count;
  std::array<std::array<CellEdge, 3>, kMaxCellTriangles> triangles;
};

/// Indexed by a bit for each corner that is inside.
std::span<const CellCase> case_table();

}  // namespace kernelscope::isosurface
