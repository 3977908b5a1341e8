#include "kernels/fusion/voxel_map.h"

#include <string>

#include "kernels/fusion/blending.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::fusion {
namespace {

/// Returns the slot that this call claimed for `place`, or null if `place` already had one or the map is full.
template <typename HasCapacity>
KS_HOST_DEVICE Slot* claim(const MapView& map, Vec3i place, const HasCapacity& has_capacity) {
  const unsigned long long key = MapView::key_of(place);
  const unsigned home = map.home_of(key);
  for (unsigned probe = 0; probe <= map.slot_mask; ++probe) {
    Slot& slot = map.slots[(home + probe) & map.slot_mask];
    // Nearly every block is there already, and a read is far cheaper than an exchange.
    unsigned long long held = atomic_load(slot.key);
    if (held != key && !has_capacity()) return nullptr;
    if (held == 0) held = atomic_replace(slot.key, 0, key);
    if (held == 0) return &slot;
    if (held == key) return nullptr;
  }
  return nullptr;
}

/// A thread for each pixel. Once the table is over half full the rest give up, and the host starts again with a
/// larger one.
struct AllocateAround {
  MapView map;
  DepthView frame;
  int* count;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr int kLooksEachWay = 2;
    const float depth = frame.metres(index);
    if (depth == 0) return;
    const auto [x, y] = position_of(index, frame.sensor.size.width);
    const Vec3f ahead = frame.sensor.pose.turn(frame.sensor.through(x, y));
    const Vec3f surface = ((frame.sensor.pose.position + (ahead * depth)) / map.voxel_size) + all_axes(0.5F);
    Vec3i last;
    for (int look = -kLooksEachWay; look <= kLooksEachWay; ++look) {
      const Vec3i place =
          block_of(floor_of(surface + (ahead * (static_cast<float>(look) * kTruncation / kLooksEachWay))));
      if (look > -kLooksEachWay && place.x == last.x && place.y == last.y && place.z == last.z) continue;
      last = place;
      if (Slot* slot = claim(map, place, [&] { return 2U * atomic_load(*count) <= map.slot_mask + 1; })) {
        slot->block = atomic_add(*count, 1);
        map.places[slot->block] = place;
      }
    }
  }
};

struct Reinsert {
  MapView map;

  KS_HOST_DEVICE void operator()(std::size_t block) const {
    if (Slot* slot = claim(map, map.places[block], [] { return true; })) slot->block = static_cast<int>(block);
  }
};

/// The simple kernel: a thread for each voxel of the map.
struct BlendVoxel {
  Blending blending;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto block = static_cast<int>(index / kBlockVoxels);
    const auto own = static_cast<int>(index % kBlockVoxels);
    blending.blend(block, own, blending.sight(blending.map.places[block], own));
  }
};

}  // namespace

VoxelMap::VoxelMap(Device device, float voxel_size, int blocks) : device_(device), counter_(device, 1) {
  view_.voxel_size = voxel_size;
  rebuild_table(blocks);
}

void VoxelMap::rebuild_table(int capacity) {
  const std::size_t slots = 2 * static_cast<std::size_t>(capacity);
  if (slots != slots_.size()) {
    Buffer<Vec3i> places(device_, slots);  // racing threads may claim every slot
    slots_ = Buffer<Slot>(device_, slots);
    copy_bytes(device_, places.data(), places_.data(), blocks_ * sizeof(Vec3i));
    places_ = std::move(places);
    view_ = {slots_.data(), static_cast<unsigned>(slots - 1), places_.data(), voxels_.data(), view_.voxel_size};
  }
  slots_.fill_with_byte(0);
  copy_bytes(device_, counter_.data(), &blocks_, sizeof(int));
  for_each(device_, "reinsert", blocks_, Reinsert{view_});
}

void VoxelMap::make_voxels(int blocks) {
  const auto voxels_in = [](int count) { return static_cast<std::size_t>(count) * kBlockVoxels; };
  if (voxels_in(blocks) > voxels_.size()) {
    Buffer<Voxel> voxels(device_, voxels_in(std::min(blocks + (blocks / 2), kMaxBlocks)));
    copy_bytes(device_, voxels.data(), voxels_.data(), voxels_in(blocks_) * sizeof(Voxel));
    voxels_ = std::move(voxels);
    view_.voxels = voxels_.data();
  }
  fill_bytes(device_, voxels_.data() + voxels_in(blocks_), 0, voxels_in(blocks - blocks_) * sizeof(Voxel));
  blocks_ = blocks;
}

void VoxelMap::allocate(const DepthView& frame) {
  const auto capacity = [&] { return static_cast<int>(slots_.size() / 2); };
  try {
    for (;;) {
      for_each(device_, "allocate", frame.sensor.size.area(), AllocateAround{view_, frame, counter_.data()});
      const int wanted = counter_.download().front();
      if (wanted <= capacity()) {
        make_voxels(wanted);
        return;
      }
      if (capacity() >= kMaxBlocks) {
        throw Unavailable("the map is full at " + std::to_string(kMaxBlocks) + " blocks; choose a larger --voxel");
      }
      rebuild_table(2 * capacity());
    }
  } catch (const Unavailable&) {
    rebuild_table(capacity());  // no slot may name a block that has no voxels
    throw;
  }
}

void VoxelMap::fuse(Kernel kernel, const DepthView& frame) {
  allocate(frame);
  const Blending blending{view_, frame};
  if (kernel == Kernel::kSimple) {
    for_each(device_, "blend", static_cast<std::size_t>(blocks_) * kBlockVoxels, BlendVoxel{blending});
  } else if (!device_.is_gpu()) {
    blend_on_cpu(blending, blocks_);
  } else if constexpr (kBuiltWithCuda) {
    blend_tuned(blending, blocks_);
  }
}

std::size_t VoxelMap::bytes() const {
  return voxels_.span().size_bytes() + slots_.span().size_bytes() + places_.span().size_bytes();
}

MapCopy VoxelMap::download() const {
  MapCopy copy{view_.voxel_size, std::vector<Vec3i>(blocks_),
               std::vector<Voxel>(static_cast<std::size_t>(blocks_) * kBlockVoxels)};
  copy_bytes(device_, copy.places.data(), places_.data(), copy.places.size() * sizeof(Vec3i));
  copy_bytes(device_, copy.voxels.data(), voxels_.data(), copy.voxels.size() * sizeof(Voxel));
  return copy;
}

}  // namespace kernelscope::fusion
