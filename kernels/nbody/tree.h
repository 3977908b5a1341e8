// A Barnes-Hut tree: the bodies are sorted along a Morton curve, and each bit of their keys halves a cell. A cell that
// looks small from a body pulls on it as one multipole, so a sum takes N log N.
#pragma once

#include "kernels/nbody/tree_nodes.h"
#include "kernels/runtime/line_segment.h"
#include "kernels/sort/sorter.h"

namespace kernelscope::nbody {

template <typename Real>
class Tree {
 public:
  Tree(Device device, int count);

  /// A cell is opened within its longest side over `theta`, plus the offset of its center of mass.
  void build(const Vec4<Real>* bodies, Real theta);
  /// As add_accelerations(), for the bodies that it was built from.
  void add_accelerations(Kernel kernel, const ForceJob<Real>& job, Share share);

  /// With a body or a cell, since it was built; waits for the device.
  [[nodiscard]] double interactions() const { return static_cast<double>(interactions_.download().front()); }
  /// The edges of some of the largest cells, at `scale` times their place plus `shift`. It may leave lines unused.
  void outline(float scale, Vec3f shift, std::span<LineSegment> lines);

 private:
  Device device_;
  int count_;
  Buffer<double> core_;
  Buffer<sort::Pair<std::uint64_t>> keys_;
  sort::Sorter<std::uint64_t> sorter_;
  Buffer<Vec4<Real>> sorted_;
  Buffer<int> order_;
  Buffer<std::uint8_t> group_sizes_;
  Buffer<int> arrivals_;
  Buffer<Links> links_;
  Buffer<Cell<Real>> cells_;
  Buffer<Box<Real>> boxes_;
  Buffer<Branch> root_;
  Buffer<unsigned long long> interactions_;
  Buffer<int> outlined_;
};

}  // namespace kernelscope::nbody
