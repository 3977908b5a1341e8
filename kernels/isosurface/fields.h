// The built-in fields. Lengths and values are measured in "sides", where one side is `resolution` samples. Y is up.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/runtime/device.h"
#include "kernels/volume/field.h"

namespace kernelscope::isosurface {

enum class Shape : std::uint8_t { kTerrain, kCaves, kSphere };

/// The land repeats after this many sides, so that a long flight loses no precision.
inline constexpr int kLandPeriod = 64;
/// All of its surface lies below this.
inline constexpr float kLandHeight = 0.5F;
inline constexpr float kSeaLevel = 0.07F;
inline constexpr float kSphereRadius = 0.4F;
/// For an iso value within this distance of 0, the land stays below kLandHeight and the flight path stays in open air.
inline constexpr float kIsoReach = 0.05F;

struct Land {
  Shape shape = Shape::kTerrain;
  int resolution = 256;
  int octaves = 6;
  std::uint32_t seed = 1;

  bool operator==(const Land&) const = default;
};

/// Fills `values` with the samples from `first` on. A sample has the same bits in whichever block it is made.
void fill_field(Device device, Kernel kernel, const Land& land, Vec3i first, Vec3i extent, std::span<float> values);

/// Where a flight is once it has come to `z`: above the terrain, or in the tunnel through the caves.
Vec3d flight_path(Shape shape, double z);

}  // namespace kernelscope::isosurface
