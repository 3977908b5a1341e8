// What a Barnes-Hut tree is made of, and the arithmetic that all its walks share.
#pragma once

#include "kernels/nbody/direct_sum.h"

namespace kernelscope::nbody {

/// A group is a cell of at most this many bodies whose parent has more. All bodies of a group open the same cells.
inline constexpr int kMaxInGroup = 64;
/// A cell this small that is too near is summed body by body, rather than opened.
inline constexpr int kMaxInLeaf = 8;
/// A cell this small is always summed body by body, which takes fewer instructions than its multipole and is exact.
inline constexpr int kTooFewForMultipole = 2;
/// A level for each bit of a key, and of an index where keys are equal.
inline constexpr int kMaxDepth = 96;

/// A child in the tree: either the index of a cell or, for a single body, the bitwise complement of its sorted index.
using Branch = int;

/// A cell holds the sorted bodies first to last, and has two halves.
struct alignas(16) Links {
  Branch left;
  Branch right;
  int first;
  int last;
};

/// The multipole approximation of a cell. Its second moments are about its center of mass, divided by its mass, and
/// multiplied by -3, which saves the walk a multiplication.
template <typename Real>
struct Cell {
  Vec4<Real> center;    // w: within this distance, squared, it must be opened
  Vec4<Real> squares;   // xx, yy, zz, and the mass
  Vec4<Real> products;  // yz, zx, xy, and half the sum of the squares
};

template <typename Real>
struct Box {
  Vec4<Real> low;
  Vec4<Real> high;

  [[nodiscard]] KS_HOST_DEVICE static Box around(Vec4<Real> point) { return {point, point}; }

  [[nodiscard]] KS_HOST_DEVICE Box joined(const Box& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z), 0},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z), 0}};
  }

  /// False for NaN, so that a broken state does not open every cell.
  [[nodiscard]] KS_HOST_DEVICE bool is_too_near(Vec4<Real> center) const {
    const auto gap = [](Real from, Real to, Real at) { return at - std::min(std::max(at, from), to); };
    const Vec3<Real> apart{gap(low.x, high.x, center.x), gap(low.y, high.y, center.y), gap(low.z, high.z, center.z)};
    return dot(apart, apart) < center.w;
  }
};

/// One launch: the bodies, or the groups, that begin in [first, end) of the sorted order.
template <typename Real>
struct Walk {
  const Vec4<Real>* bodies;  // sorted
  const int* order;          // where each of those came from
  const Cell<Real>* cells;
  const Box<Real>* boxes;
  const Links* links;
  const Branch* root;
  const std::uint8_t* group_sizes;  // at each group's first body; 0 elsewhere
  Vec4<Real>* accelerations;        // in the input's order, as ForceJob::accelerations
  unsigned long long* interactions;
  Real softening_squared;
  int first;
  int end;

  [[nodiscard]] KS_HOST_DEVICE Links links_of(Branch branch) const {
    return branch < 0 ? Links{0, 0, ~branch, ~branch} : links[branch];
  }
};

/// Adds the acceleration due to a cell, up to its quadrupole term, with the same softening as for a body. `inverse` is
/// 1 / sqrt(distance² + softening²). The terms are written as ratios of lengths, so that none overflows before the
/// monopole term does.
template <typename Real>
KS_HOST_DEVICE void add_multipole(Vec4<Real>& sum, const Cell<Real>& cell, Vec3<Real> towards, Real inverse,
                                  bool with_potential) {
  const auto [xx, yy, zz, mass] = cell.squares;
  const auto [yz, zx, xy, trace] = cell.products;
  const Vec3<Real> u = towards * inverse;
  const Vec3<Real> turned{(xx * u.x) + (xy * u.y) + (zx * u.z), (xy * u.x) + (yy * u.y) + (yz * u.z),
                          (zx * u.x) + (yz * u.y) + (zz * u.z)};
  const Real along = dot(u, turned);
  const Real square = inverse * inverse;
  const Real strength = mass * square;
  const Real weaker = strength * square;
  const Real radial = strength + (weaker * (trace - (Real(2.5) * along)));
  const Real potential = mass * inverse * (1 + (square * ((Real(1.0 / 3) * trace) - (Real(0.5) * along))));
  sum = with_w(sum.xyz() + (u * radial) + (turned * weaker), with_potential ? sum.w + potential : sum.w);
}

template <typename Real>
KS_HOST_DEVICE Vec4<Real> acceleration_from(const Cell<Real>& cell, Vec3<Real> position, Real softening_squared) {
  const Vec3<Real> towards = cell.center.xyz() - position;
  Vec4<Real> acceleration{};
  add_multipole(acceleration, cell, towards, 1 / std::sqrt(dot(towards, towards) + softening_squared), true);
  return acceleration;
}

template <typename Real>
void walk_simply(Device device, const Walk<Real>& walk);
template <typename Real>
void walk_on_cpu(const Walk<Real>& walk);
/// `claimed` is one word of scratch.
template <typename Real>
void walk_tuned(Device device, const Walk<Real>& walk, bool wants_energy, int* claimed);

}  // namespace kernelscope::nbody
