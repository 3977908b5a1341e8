#include "kernels/fusion/caster.h"

#include "kernels/fusion/casting.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::fusion {
namespace {

constexpr int kLanesInWarp = 32;

struct ClearInterval {
  Stretch* intervals;

  KS_HOST_DEVICE void operator()(std::size_t tile) const { intervals[tile] = {INFINITY, 0}; }
};

/// Extends the ray interval of each screen tile that a voxel block's box may cover. `lanes` threads work on each block,
/// because a block near the camera covers thousands of tiles.
struct SplatBlock {
  MapView map;
  CastView view;
  int lanes;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Pinhole& camera = view.camera;
    const Vec3f first = ((map.places[index / lanes] * kBlockSide).as<float>() - all_axes(0.5F)) * map.voxel_size;
    const float side = kBlockSide * map.voxel_size;
    if (!camera.may_see(first + all_axes(side / 2), 0.87F * side)) return;
    Vec3f low = all_axes(INFINITY);
    Vec3f high = -low;
    for (int corner = 0; corner < kCellCorners; ++corner) {
      const Vec3f seen = camera.project(camera.pose.to_camera(first + (corner_offset(corner).as<float>() * side)));
      low = {std::min(low.x, seen.x), std::min(low.y, seen.y), std::min(low.z, seen.z)};
      high = {std::max(high.x, seen.x), std::max(high.y, seen.y), std::max(high.z, seen.z)};
    }
    if (!(high.z > 0)) return;
    if (!(low.z > 0)) {
      // The box extends behind the camera, so its projected corners do not bound it. Assume that it covers everything.
      low = {-INFINITY, -INFINITY, 0};
      high = {INFINITY, INFINITY, high.z};
    }
    const auto tile_of = [](float pixel, int tiles) {
      return static_cast<int>(std::min(std::max(0.0F, (pixel + 0.5F) / kTileSide), static_cast<float>(tiles - 1)));
    };
    const Size tiles = view.tiles();
    const Position from{tile_of(low.x, tiles.width), tile_of(low.y, tiles.height)};
    const Size covered{tile_of(high.x, tiles.width) - from.x + 1, tile_of(high.y, tiles.height) - from.y + 1};
    for (int tile = static_cast<int>(index % lanes); tile < covered.width * covered.height; tile += lanes) {
      const auto [x, y] = position_of(tile, covered.width);
      Stretch& interval = view.intervals[((from.y + y) * tiles.width) + from.x + x];
      atomic_min(interval.from, low.z);
      atomic_max(interval.to, high.z);
    }
  }
};

/// One thread per pixel. The simple kernel does a hash-table lookup for every voxel that it reads.
template <bool kRemembers>
struct CastPixel {
  MapView map;
  CastView view;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, view.camera.size.width);
    view.hits[index] = cast_ray<kRemembers>(map, view, x, y);
  }
};

}  // namespace

CastView Caster::cast(Kernel kernel, const VoxelMap& map, const Pinhole& camera) {
  const Device device = map.device();
  CastView view{camera, nullptr, nullptr};
  pixels_ = camera.size.area();
  hits_.grow_to(device, pixels_);
  intervals_.grow_to(device, view.tiles().area());
  view.hits = hits_.data();
  view.intervals = intervals_.data();

  const int lanes = kernel == Kernel::kTuned && device.is_gpu() ? kLanesInWarp : 1;
  for_each(device, "clear intervals", view.tiles().area(), ClearInterval{view.intervals});
  for_each(device, "splat", static_cast<std::size_t>(map.blocks()) * lanes, SplatBlock{map.view(), view, lanes});
  if (kernel == Kernel::kSimple) {
    for_each(device, "cast", pixels_, CastPixel<false>{map.view(), view});
  } else if (!device.is_gpu()) {
    for_each(device, "cast", pixels_, CastPixel<true>{map.view(), view});
  } else if constexpr (kBuiltWithCuda) {
    cast_tuned(map.view(), view);
  }
  return view;
}

std::vector<Hit> Caster::download() const {
  std::vector<Hit> hits(pixels_);
  copy_bytes(hits_.device(), hits.data(), hits_.data(), pixels_ * sizeof(Hit));
  return hits;
}

}  // namespace kernelscope::fusion
