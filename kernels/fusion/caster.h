// Pictures of a VoxelMap.
#pragma once

#include <span>

#include "kernels/fusion/voxel_map.h"
#include "kernels/volume/ray_steps.h"

namespace kernelscope::fusion {

/// The side of a screen tile, in pixels. All rays of a tile search the same range of distances from the camera.
inline constexpr int kTileSide = 8;

struct Hit {
  float depth;   // in metres; 0 for a miss
  Vec3f normal;  // from the field's gradient, in the camera's axes
  Rgba8 color;   // black if no frame had any
};

/// The result of a cast, in the device's memory.
struct CastView {
  Pinhole camera;
  Hit* hits;
  Stretch* intervals;  // the nearest and farthest depth of any block, for each tile

  [[nodiscard]] KS_HOST_DEVICE Size tiles() const {
    return {divide_up(camera.size.width, int{kTileSide}), divide_up(camera.size.height, int{kTileSide})};
  }
  [[nodiscard]] KS_HOST_DEVICE Stretch interval(int x, int y) const {
    return intervals[((y / kTileSide) * tiles().width) + (x / kTileSide)];
  }
  [[nodiscard]] KS_HOST_DEVICE Hit& hit(int x, int y) const { return hits[Size{camera.size.width, y}.area() + x]; }
};

/// Keeps its memory from one cast to the next.
class Caster {
 public:
  /// Projects the voxel blocks onto the screen to find the range that each tile's rays must search, then casts the
  /// rays. The result is valid until the next cast.
  CastView cast(Kernel kernel, const VoxelMap& map, const Pinhole& camera);
  /// Of the last cast.
  [[nodiscard]] std::vector<Hit> download() const;
  /// For checks: a later cast of no more pixels starts from NaN.
  void poison() { hits_.fill_with_byte(UINT8_MAX); }

 private:
  std::size_t pixels_ = 0;
  Buffer<Hit> hits_;
  Buffer<Stretch> intervals_;
};

}  // namespace kernelscope::fusion
