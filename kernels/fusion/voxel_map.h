// A truncated signed distance field in blocks of 8³ voxels, found through a hash table, so that memory follows the
// surface. Voxel (i, j, k) lies at (i, j, k) times the voxel's size, in metres.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/runtime/buffer.h"
#include "kernels/volume/field.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope::fusion {

inline constexpr int kBlockShift = 3;
inline constexpr int kBlockSide = 1 << kBlockShift;
inline constexpr int kBlockVoxels = kBlockSide * kBlockSide * kBlockSide;
/// 8 GiB of voxels.
inline constexpr int kMaxBlocks = 1 << 21;
/// In voxels: how far from a measured surface the distance is kept.
inline constexpr float kTruncation = 4;
/// The largest weight of a voxel. Once that is reached, each new frame contributes a fixed fraction of the running
/// mean.
inline constexpr int kMaxWeight = 255;
/// With the smallest voxel, these keep a block's coordinates within the 21 bits that its key has for each.
inline constexpr float kMinVoxelSize = 0.001F;
inline constexpr float kFarthestPose = 1000;

struct alignas(8) Voxel {
  float distance;  // in truncations, from -1 to 1; positive in front of the surface
  std::uint8_t r, g, b;
  std::uint8_t weight;  // 0 if it was never seen
};

/// One depth picture, in a device's memory.
struct DepthView {
  Pinhole sensor;
  const std::uint16_t* depths = nullptr;  // 0 and 65535 mean none
  const Rgba8* colors = nullptr;          // as many, or null
  float metres_per_unit = 0.001F;

  /// 0 where there is none.
  [[nodiscard]] KS_HOST_DEVICE float metres(std::size_t index) const {
    return depths[index] == UINT16_MAX ? 0 : static_cast<float>(depths[index]) * metres_per_unit;
  }
};

struct DepthFrame {
  Pinhole sensor;
  Buffer<std::uint16_t> depths;
  Buffer<Rgba8> colors;
  float metres_per_unit = 0.001F;

  [[nodiscard]] DepthView view() const { return {sensor, depths.data(), colors.data(), metres_per_unit}; }
};

/// Open addressing with linear probing. A key of 0 marks a free slot.
struct alignas(16) Slot {
  unsigned long long key;
  int block;
};

/// What kernels get.
struct MapView {
  Slot* slots;
  unsigned slot_mask;
  Vec3i* places;  // of each block, in blocks
  Voxel* voxels;
  float voxel_size;

  [[nodiscard]] KS_HOST_DEVICE static unsigned long long key_of(Vec3i place) {
    constexpr unsigned kBits = 21;
    const auto part = [](int whole) { return static_cast<unsigned long long>(whole) & ((1U << kBits) - 1); };
    return (((((1ULL << kBits) | part(place.z)) << kBits) | part(place.y)) << kBits) | part(place.x);
  }
  [[nodiscard]] KS_HOST_DEVICE unsigned home_of(unsigned long long key) const {
    return static_cast<unsigned>(((key ^ (key >> 29U)) * 0x9E3779B97F4A7C15ULL) >> 38U) & slot_mask;
  }
  /// Null if there is no such block. The table is never more than half full between frames.
  [[nodiscard]] KS_HOST_DEVICE const Voxel* find(Vec3i place) const {
    const unsigned long long key = key_of(place);
    for (unsigned index = home_of(key);; index = (index + 1) & slot_mask) {
      const Slot slot = slots[index];
      if (slot.key == key) return voxels + (static_cast<std::size_t>(slot.block) * kBlockVoxels);
      if (slot.key == 0) return nullptr;
    }
  }
};

KS_HOST_DEVICE constexpr Vec3i block_of(Vec3i voxel) {
  return {voxel.x >> kBlockShift, voxel.y >> kBlockShift, voxel.z >> kBlockShift};
}

/// A map's contents on the host.
struct MapCopy {
  float voxel_size = 0;
  std::vector<Vec3i> places;
  std::vector<Voxel> voxels;  // block after block, x fastest
};

class VoxelMap {
 public:
  /// It starts with a capacity of `blocks`, a power of two, and grows.
  VoxelMap(Device device, float voxel_size, int blocks = 1024);

  /// Makes the blocks within a truncation of what the frame measured, then blends the frame into every voxel in
  /// sight. Throws Unavailable, having changed no voxel, if that takes more than kMaxBlocks or the memory.
  void fuse(Kernel kernel, const DepthView& frame);

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] int blocks() const { return blocks_; }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] const MapView& view() const { return view_; }
  [[nodiscard]] MapCopy download() const;

 private:
  void allocate(const DepthView& frame);
  /// Rebuilds the hash table from the first `blocks_` blocks, with space for `capacity` blocks.
  void rebuild_table(int capacity);
  void make_voxels(int blocks);

  Device device_;
  int blocks_ = 0;
  Buffer<int> counter_;
  Buffer<Slot> slots_;
  Buffer<Vec3i> places_;
  Buffer<Voxel> voxels_;
  MapView view_{};
};

}  // namespace kernelscope::fusion
