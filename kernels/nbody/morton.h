// The Morton keys by which the tree sorts bodies. Their scale is linear over the region that holds most bodies and
// logarithmic outside it, so that one distant body does not squeeze all the others into one cell.
#pragma once

#include "kernels/nbody/tree_nodes.h"
#include "kernels/sort/pass.h"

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
  sort::Pair<std::uint64_t>* keys;

  /// Quantizes a coordinate, which is between -1 and 1 for most bodies, to 21 bits, and spreads them to every third
  /// bit.
  KS_HOST_DEVICE static std::uint64_t spread_bits(double place) {
    constexpr double kOctaves = 128;
    constexpr double kCells = 1 << 21;
    if (std::abs(place) > 1) place = std::copysign(1 + (std::log2(std::abs(place)) / kOctaves), place);
    auto bits = static_cast<std::uint64_t>(std::fmin(std::fmax((place + 2) * (kCells / 4), 0.0), kCells - 1));
    bits = (bits | (bits << 32U)) & 0x001F00000000FFFFULL;
    bits = (bits | (bits << 16U)) & 0x001F0000FF0000FFULL;
    bits = (bits | (bits << 8U)) & 0x100F00F00F00F00FULL;
    bits = (bits | (bits << 4U)) & 0x10C30C30C30C30C3ULL;
    return (bits | (bits << 2U)) & 0x1249249249249249ULL;
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr double kReach = 8;  // in widths of the core
    const Vec3d low{core[0], core[1], core[2]};
    const Vec3d width = Vec3d{core[3], core[4], core[5]} - low;
    const double half_side = kReach * std::fmax(std::fmax(width.x, width.y), std::fmax(width.z, 1e-20));
    const Vec3d place = (bodies[index].xyz().template as<double>() - low) / half_side;
    keys[index] = {(spread_bits(place.x) << 2U) | (spread_bits(place.y) << 1U) | spread_bits(place.z), index};
  }
};

}  // namespace kernelscope::nbody
