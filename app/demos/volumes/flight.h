#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "app/core/canvas.h"
#include "app/core/checks.h"
#include "app/core/frame.h"
#include "kernels/isosurface/fields.h"
#include "kernels/isosurface/marcher.h"

namespace kernelscope::isosurface {

/// An endless terrain made of upright blocks, which are meshed as they come into view and dropped once the fog hides
/// them. All blocks are stored in the canvas's one mesh. The camera is relative to the flight's path.
class Flight {
 public:
  Flight(Device device, const Land& land, float iso);

  [[nodiscard]] bool is_over(const Land& land, float iso) const { return land == land_ && iso == iso_; }
  /// `flown` is the distance travelled, in world units. Returns how many voxels it meshed.
  double show(const Frame& frame, Canvas& canvas, double flown);

  [[nodiscard]] std::size_t blocks() const { return blocks_.size(); }
  [[nodiscard]] MeshSize held() const;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) const;

 private:
  using Place = std::pair<std::int64_t, std::int64_t>;  // x and z, in blocks

  /// Fills `values`.
  Field field_of(Place place, Kernel kernel, Buffer<float>& values) const;
  [[nodiscard]] Vec3d middle_of(Place place) const;
  /// The horizontal distance from `eye` to the block's nearest point.
  [[nodiscard]] double distance_to(Place place, Vec3d eye) const;
  /// The blocks that are in view, nearest first.
  [[nodiscard]] std::vector<Place> in_sight(const Frame& frame, Vec3d path) const;
  /// The start of the first free range of the mesh that is long enough. The range may end beyond the mesh's capacity.
  [[nodiscard]] std::size_t find_gap(std::size_t units) const;
  void make_block(Place place, Kernel kernel, Canvas& canvas, MeshView& mesh);
  [[nodiscard]] double count_cracks(const Canvas& canvas, Place place) const;

  Land land_;
  float iso_;
  int side_;  // of a block, in cells
  Vec3i extent_;
  float visibility_;
  Marcher marcher_;
  Buffer<float> values_;
  std::size_t capacity_;  // in units of a vertex and two triangles
  std::map<Place, Scenery::Part> blocks_;
};

}  // namespace kernelscope::isosurface
