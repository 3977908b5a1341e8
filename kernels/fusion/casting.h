// One ray through the map, for the simple and the tuned kernels.
#pragma once

#include "kernels/fusion/caster.h"

namespace kernelscope::fusion {

/// Reads voxels through the hash table. With `kRemembers`, it repeats the lookup only when it moves to another block.
template <bool kRemembers>
class VoxelReader {
 public:
  KS_HOST_DEVICE explicit VoxelReader(const MapView& map) : map_(&map) {}

  KS_HOST_DEVICE const Voxel* block_around(Vec3i point) {
    const Vec3i place = block_of(point);
    if (!kRemembers || place.x != place_.x || place.y != place_.y || place.z != place_.z) block_ = map_->find(place);
    place_ = place;
    return block_;
  }

  KS_HOST_DEVICE Voxel at(Vec3i point) {
    const Voxel* block = block_around(point);
    return block != nullptr ? block[offset_of(point)] : Voxel{};
  }

  /// Calls `take(voxel, weight)` for those of the eight voxels around `place` that have been seen.
  template <typename Take>
  KS_HOST_DEVICE void around(Vec3f place, const Take& take) {
    const Vec3i low = floor_of(place);
    const Vec3f high_weight = place - low.as<float>();
    const auto weigh = [&](int corner, Voxel voxel) {
      const Vec3i offset = corner_offset(corner);
      const auto part = [](int is_high, float fraction) { return is_high != 0 ? fraction : 1 - fraction; };
      if (voxel.weight > 0)
        take(voxel, part(offset.x, high_weight.x) * part(offset.y, high_weight.y) * part(offset.z, high_weight.z));
    };
    constexpr int kLast = kBlockSide - 1;
    if (kRemembers && (low.x & kLast) != kLast && (low.y & kLast) != kLast && (low.z & kLast) != kLast) {
      // Two cells in three lie within one block.
      const Voxel* block = block_around(low);
      if (block == nullptr) return;
      for (int corner = 0; corner < kCellCorners; ++corner)
        weigh(corner, block[offset_of(low) + offset_of(corner_offset(corner))]);
    } else {
      for (int corner = 0; corner < kCellCorners; ++corner) weigh(corner, at(low + corner_offset(corner)));
    }
  }

  /// The interpolated distance, or NaN if the voxels that have been observed carry too little of the interpolation
  /// weight.
  KS_HOST_DEVICE float distance_at(Vec3f place) {
    constexpr float kMinSeen = 0.3F;
    float sum = 0;
    float seen = 0;
    around(place, [&](Voxel voxel, float weight) {
      sum += voxel.distance * weight;
      seen += weight;
    });
    return seen > kMinSeen ? sum / seen : NAN;
  }

  KS_HOST_DEVICE Rgba8 color_at(Vec3f place) {
    Vec3f sum;
    float seen = 0;
    around(place, [&](Voxel voxel, float weight) {
      if (voxel.r == 0) return;
      sum += Vec3i{voxel.r, voxel.g, voxel.b}.as<float>() * weight;
      seen += weight;
    });
    const Vec3i level = seen > 0 ? ((sum / seen) + all_axes(0.5F)).as<int>() : Vec3i();
    return {static_cast<std::uint8_t>(level.x), static_cast<std::uint8_t>(level.y), static_cast<std::uint8_t>(level.z),
            255};
  }

 private:
  KS_HOST_DEVICE static constexpr int offset_of(Vec3i point) {
    constexpr int kLast = kBlockSide - 1;
    return ((((point.z & kLast) * kBlockSide) + (point.y & kLast)) * kBlockSide) + (point.x & kLast);
  }

  const MapView* map_;
  Vec3i place_{INT32_MAX, 0, 0};  // no block's
  const Voxel* block_ = nullptr;
};

template <bool kRemembers>
KS_HOST_DEVICE Hit cast_ray(const MapView& map, const CastView& view, int x, int y) {
  constexpr float kNearStride = 0.9F;  // the band behind a surface that was seen at a slant is about a voxel thick
  constexpr float kFreeStride = 1.5F;
  constexpr float kPastFace = 0.02F;
  const Stretch depths = view.interval(x, y);
  if (depths.is_empty()) return {};
  const Vec3f ahead = view.camera.pose.turn(view.camera.through(x, y));
  const float voxels_per_depth = length(ahead) / map.voxel_size;
  const GridRay ray{view.camera.pose.position / map.voxel_size, normalize(ahead)};
  VoxelReader<kRemembers> reader(map);

  const float distance =
      first_crossing({depths.from * voxels_per_depth, depths.to * voxels_per_depth}, [&](float along) {
        const Vec3f place = ray.at(along);
        const Vec3i nearest = floor_of(place + all_axes(0.5F));
        if (reader.block_around(nearest) == nullptr) {
          const Vec3f low = (block_of(nearest) * kBlockSide).as<float>() - all_axes(0.5F);
          return RaySample{NAN,
                           std::max(ray.within(low, low + all_axes(float{kBlockSide})).to - along, 0.0F) + kPastFace};
        }
        const Voxel voxel = reader.at(nearest);
        if (voxel.distance >= 1) return RaySample{1, kFreeStride};
        return RaySample{reader.distance_at(place), kNearStride};
      });
  if (std::isnan(distance)) return {};
  const Vec3f place = ray.at(distance);
  const Vec3f gradient = gradient_at(place, 0.7F, 0, [&](Vec3f near) { return reader.distance_at(near); });
  return {distance / voxels_per_depth, view.camera.pose.turn_back(unit_or(gradient, -ray.direction)),
          reader.color_at(place)};
}

void cast_tuned(const MapView& map, const CastView& view);

}  // namespace kernelscope::fusion
