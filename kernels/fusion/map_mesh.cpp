// The map is cut into dense chunks, each goes through marching cubes, and the seams are welded.
#include "kernels/fusion/map_mesh.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "kernels/isosurface/marcher.h"

namespace kernelscope::fusion {
namespace {

constexpr int kChunkShift = 1;  // in blocks
constexpr int kChunkSide = kBlockSide << kChunkShift;
constexpr Rgba8 kUncolored{200, 200, 200, 255};

using Key = std::array<int, 3>;

class Mesher {
 public:
  explicit Mesher(const MapCopy& map) : map_(&map) {
    for (std::size_t block = 0; block < map.places.size(); ++block) {
      blocks_[{map.places[block].x, map.places[block].y, map.places[block].z}] = &map.voxels[block * kBlockVoxels];
    }
  }

  Mesh run() {
    std::set<Key> chunks;
    for (const Vec3i place : map_->places) {
      // A chunk's last cells reach into the blocks after it, but a cell needs its first corner too.
      chunks.insert({place.x >> kChunkShift, place.y >> kChunkShift, place.z >> kChunkShift});
    }
    for (const Key& chunk : chunks) add_chunk(Vec3i{chunk[0], chunk[1], chunk[2]} * kChunkSide);
    if (std::ranges::none_of(map_->voxels, &Voxel::r)) mesh_.colors.clear();
    return std::move(mesh_);
  }

 private:
  Voxel voxel_at(Vec3i point) {
    const Vec3i place = block_of(point);
    if (place != last_place_) {
      const auto found = blocks_.find({place.x, place.y, place.z});
      last_block_ = found != blocks_.end() ? found->second : nullptr;
      last_place_ = place;
    }
    return last_block_ != nullptr ? last_block_[index_in(all_axes(kBlockSide), point - (place * kBlockSide))] : Voxel{};
  }

  std::uint32_t weld(Vec3i first, const MeshVertex& vertex) {
    const Vec3d place = first.as<double>() + vertex.position.as<double>();
    const auto [entry, is_new] = welded_.try_emplace({place.x, place.y, place.z}, mesh_.vertices.size());
    if (!is_new) return entry->second;
    mesh_.vertices.push_back({(place * double{map_->voxel_size}).as<float>(), vertex.normal});
    const Voxel nearest = voxel_at(first + floor_of(vertex.position + all_axes(0.5F)));
    mesh_.colors.push_back(nearest.r == 0 ? kUncolored : Rgba8{nearest.r, nearest.g, nearest.b, 255});
    return entry->second;
  }

  void add_chunk(Vec3i first) {
    Field field{.extent = all_axes(kChunkSide + 1), .apron = 1};
    values_.resize(count_of(field.stored()));
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const Voxel voxel = voxel_at(first + point_in(field.stored(), index) - all_axes(field.apron));
      values_[index] = voxel.weight > 0 ? -voxel.distance : NAN;
    }
    field.values = values_.data();
    const Mesh part = marcher_.extract(Kernel::kTuned, field, 0);
    for (const MeshTriangle& triangle : part.triangles) {
      const std::array corners{part.vertices[triangle[0]], part.vertices[triangle[1]], part.vertices[triangle[2]]};
      // A vertex on an edge to a voxel that was never seen is NaN.
      if (std::isnan(corners[0].position.x + corners[1].position.x + corners[2].position.x)) continue;
      if (corners[0].position == corners[1].position || corners[1].position == corners[2].position ||
          corners[2].position == corners[0].position) {
        continue;
      }
      mesh_.triangles.push_back({weld(first, corners[0]), weld(first, corners[1]), weld(first, corners[2])});
    }
  }

  const MapCopy* map_;
  std::map<Key, const Voxel*> blocks_;
  Vec3i last_place_{INT32_MAX, 0, 0};
  const Voxel* last_block_ = nullptr;
  isosurface::Marcher marcher_{Device::cpu()};
  std::vector<float> values_;
  std::map<std::array<double, 3>, std::uint32_t> welded_;
  Mesh mesh_;
};

}  // namespace

Mesh mesh_of(const MapCopy& map) { return Mesher(map).run(); }

}  // namespace kernelscope::fusion
