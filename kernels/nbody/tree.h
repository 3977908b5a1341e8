// A Barnes-Hut tree. The bodies are sorted along a Morton curve, and each bit of their keys splits a cell in two. A
// cell that looks small from a body is approximated by one multipole, so computing all forces takes O(N log N) time.
#pragma once

#include "kernels/nbody/tree_nodes.h"
#include "kernels/runtime/line_segment.h"
#include "kernels/sort/sorter.h"

namespace kernelscope::nbody {

template <typename Real>
class Tree {
 public:
  Tree(Device device, int count);

  /// A cell is opened for bodies nearer than its longest side divided by `theta`, plus the offset of its center of
  /// mass.
  void build(const Vec4<Real>* bodies, Real theta);
  /// As add_accelerations(), for the bodies that it was built from.
  void add_accelerations(Kernel kernel, const ForceJob<Real>& job, PairRange range);

  /// The number of body-body and body-cell interactions since the tree was built. It waits for the device.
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
  Buffer<int> counter_;  // scratch for one launch
};

}  // namespace kernelscope::nbody
