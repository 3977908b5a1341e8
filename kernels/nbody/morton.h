// The Morton keys by which the tree sorts bodies. Their scale is linear over the region that holds most bodies and
// logarithmic outside it, so that one distant body does not squeeze all the others into one cell.
#pragma once

#include "kernels/nbody/tree_nodes.h"
#include "kernels/sort/morton.h"

namespace kernelscope::nbody {

inline constexpr int kCoreSamples = 256;

/// One thread per coordinate of each sampled body finds its rank. `core` receives each axis's 2nd and 98th percentile.
template <typename Real>
struct FindCore {
  const Vec4<Real>* bodies;
  int hop;
  int samples;
  double* core;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int axis = static_cast<int>(index) / samples;
    const int own = static_cast<int>(index) % samples;
    const auto coordinate = [&](int sample) { return (&bodies[static_cast<std::size_t>(sample) * hop].x)[axis]; };
    const Real value = coordinate(own);
    int rank = 0;
    for (int other = 0; other < samples; ++other) {
      const Real rival = coordinate(other);
      rank += rival < value || (rival == value && other < own);
    }
    const int trimmed = samples / 50;
    if (rank == trimmed) core[axis] = value;
    if (rank == samples - 1 - trimmed) core[3 + axis] = value;
  }
};

template <typename Real>
struct MakeKey {
  const Vec4<Real>* bodies;
  const double* core;
  sort::MortonPair* keys;

  /// Quantizes a coordinate, which is between -1 and 1 for most bodies.
  KS_HOST_DEVICE static std::uint32_t cell_of(double place) {
    constexpr double kOctaves = 128;
    constexpr double kCells = sort::kMortonCells;
    if (std::abs(place) > 1) place = std::copysign(1 + (std::log2(std::abs(place)) / kOctaves), place);
    return static_cast<std::uint32_t>(std::fmin(std::fmax((place + 2) * (kCells / 4), 0.0), kCells - 1));
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr double kReach = 8;  // in widths of the core
    const Vec3d low{core[0], core[1], core[2]};
    const Vec3d width = Vec3d{core[3], core[4], core[5]} - low;
    const double half_side = kReach * std::fmax(std::fmax(width.x, width.y), std::fmax(width.z, 1e-20));
    const Vec3d place = (bodies[index].xyz().template as<double>() - low) / half_side;
    keys[index] = {sort::morton_key(cell_of(place.x), cell_of(place.y), cell_of(place.z)), index};
  }
};

}  // namespace kernelscope::nbody
