// How a frame changes a voxel, for the simple and the tuned kernels.
#pragma once

#include "kernels/fusion/voxel_map.h"

namespace kernelscope::fusion {

/// Where a voxel lies in a frame.
struct Sighting {
  int pixel;  // -1 if in none
  float depth;
};

struct Blending {
  MapView map;
  DepthView frame;

  [[nodiscard]] KS_HOST_DEVICE bool may_reach(int block) const {
    constexpr float kHalfDiagonal = 0.87F * kBlockSide;
    const Vec3f middle = (map.places[block] * kBlockSide).as<float>() + all_axes((kBlockSide - 1) / 2.0F);
    return frame.sensor.may_see(middle * map.voxel_size, kHalfDiagonal * map.voxel_size);
  }

  /// Projects voxel number `own` of the block at `place` into the frame. It has no branch, so a CPU can vectorise it.
  [[nodiscard]] KS_HOST_DEVICE Sighting sight(Vec3i place, int own) const {
    constexpr float kNearest = 1e-6F;  // keeps x and y finite
    const Vec3i point = (place * kBlockSide) + point_in(all_axes(int{kBlockSide}), own);
    const Pinhole& sensor = frame.sensor;
    const Vec3f seen = sensor.project(sensor.pose.to_camera(point.as<float>() * map.voxel_size));
    const float x = seen.x + 0.5F;
    const float y = seen.y + 0.5F;
    const float across = std::min(x, static_cast<float>(sensor.size.width) - x);
    const float along = std::min(y, static_cast<float>(sensor.size.height) - y);
    const float margin = std::min(across, along);
    const bool is_in_sight = (seen.z > kNearest ? margin : 0) > 0;
    const int pixel =
        (static_cast<int>(is_in_sight ? y : 0) * sensor.size.width) + static_cast<int>(is_in_sight ? x : -1);
    return {pixel, seen.z};
  }

  KS_HOST_DEVICE void blend(int block, int own, Sighting sighting) const {
    if (sighting.pixel < 0) return;
    const float measured = frame.metres(sighting.pixel);
    const float distance = (measured - sighting.depth) * (1 / (kTruncation * map.voxel_size));
    if (measured == 0 || distance < -1) return;

    Voxel& stored = map.voxels[(static_cast<std::size_t>(block) * kBlockVoxels) + own];
    Voxel voxel = stored;
    const float new_weight = 1 / static_cast<float>(voxel.weight + 1);
    voxel.distance += (std::min(distance, 1.0F) - voxel.distance) * new_weight;
    // Beyond the truncation distance, the pixel shows a different surface. A voxel's first color is copied, not
    // blended.
    if (frame.colors != nullptr && distance < 1) {
      constexpr float kMinColorWeight = 0.125F;  // less would be lost in 8 bits
      const Rgba8 color = frame.colors[sighting.pixel];
      const float part = voxel.r + voxel.g + voxel.b == 0 ? 1 : std::max(new_weight, float{kMinColorWeight});
      const auto blended = [&](int from, int to) {
        return static_cast<std::uint8_t>(
            std::max(static_cast<float>(from) + (static_cast<float>(to - from) * part) + 0.5F, 1.0F));
      };
      voxel = {voxel.distance, blended(voxel.r, color.r), blended(voxel.g, color.g), blended(voxel.b, color.b),
               voxel.weight};
    }
    if (voxel.weight < kMaxWeight) ++voxel.weight;
    stored = voxel;
  }
};

void blend_on_cpu(const Blending& blending, int blocks);
void blend_tuned(const Blending& blending, int blocks);

}  // namespace kernelscope::fusion
