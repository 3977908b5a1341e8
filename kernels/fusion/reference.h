// Fusion from its definition: serial, in double precision, with an ordered map and no intervals.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "kernels/fusion/voxel_map.h"

namespace kernelscope::fusion {

/// A pixel's point at `depth`, in the world.
Vec3d reference_point(const Pinhole& camera, Position pixel, double depth);

/// From the surface of the built-in scene.
double distance_to_still_life(Vec3d point);

struct ReferenceVoxel {
  double distance = 0;
  int weight = 0;
};

class ReferenceMap {
 public:
  explicit ReferenceMap(MapCopy copy);

  [[nodiscard]] bool has_block_around(Vec3d point) const;
  /// Never seen, if there is no such block.
  [[nodiscard]] ReferenceVoxel at(Vec3i voxel) const;
  /// That voxel once `frame`, which is on the host, is fused too. Nothing where rounding would decide.
  [[nodiscard]] std::optional<ReferenceVoxel> after(Vec3i voxel, const DepthView& frame) const;
  /// By small, even steps from the eye to `farthest`; 0 for a miss.
  [[nodiscard]] double depth_seen(const Pinhole& camera, Position pixel, double farthest) const;

 private:
  [[nodiscard]] const Voxel* find(Vec3i voxel) const;
  [[nodiscard]] std::optional<double> distance_at(Vec3d point) const;

  MapCopy copy_;
  std::map<std::array<int, 3>, std::size_t> blocks_;
};

}  // namespace kernelscope::fusion
