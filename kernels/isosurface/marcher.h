// Marching cubes: the surface between the samples that are above `iso`, which are inside, and the rest.
// Vertices are in voxel coordinates, one on each crossed edge, ordered by the edge's lower sample and then by its
// axis. Normals point down the gradient. Both kernels give the same mesh.
#pragma once

#include <cstdint>

#include "kernels/isosurface/case_table.h"
#include "kernels/isosurface/tally.h"
#include "kernels/runtime/buffer.h"
#include "kernels/volume/field.h"
#include "kernels/volume/mesh.h"

namespace kernelscope::isosurface {

/// A vertex stays this many voxels away from a sample that equals the iso value, which is common in scanned data.
/// Otherwise several vertices would coincide at that sample.
inline constexpr float kOffSample = 0x1p-11F;

/// A sample that owns a vertex or whose cell has triangles.
struct alignas(16) ActivePoint {
  std::uint32_t index;
  std::uint32_t first_vertex;
  std::uint32_t first_triangle;
  std::uint16_t crossed_axes;
  std::uint16_t inside_corners;  // 0 where there is no cell
};

/// Keeps its scratch space from one field to the next.
class Marcher {
 public:
  explicit Marcher(Device device);

  /// Classifies and scans, and waits for the totals. The field has at least two samples along each axis, and at most
  /// kMaxSamples. Throws Unavailable for a surface that no draw call could hold.
  MeshSize count(Kernel kernel, Field field, float iso);
  /// Compacts and emits the surface that was last counted, into the start of `mesh`.
  void emit(MeshView mesh);

  /// Calls count() and emit(), and returns the mesh in host memory.
  Mesh extract(Kernel kernel, Field field, float iso);

 private:
  template <typename Work>
  void with_classifier(const Work& work);

  Device device_;
  Kernel kernel_ = Kernel::kTuned;
  Field field_;
  float iso_ = 0;
  Tally total_{};
  Buffer<CellCase> cases_;
  Buffer<std::uint32_t> signs_;
  Buffer<Tally> tallies_;
  Buffer<ActivePoint> active_;
  Buffer<std::byte> scan_scratch_;
};

}  // namespace kernelscope::isosurface
