// What a mesh must be, found without marching cubes or its table. Fields are on the host.
#pragma once

#include <string>
#include <vector>

#include "kernels/volume/field.h"
#include "kernels/volume/mesh.h"

namespace kernelscope::isosurface {

struct ReferenceVertex {
  Vec3d position;
  Vec3d normal;  // zero where the gradient is too slight to give one
};

/// One for each crossed edge, in the Marcher's order.
std::vector<ReferenceVertex> reference_vertices(Field field, double iso);

struct MeshMeasures {
  /// Indices out of range, unused vertices, triangles that span cells, and edges that are not met by exactly one
  /// other going the opposite way. An edge in a face of the grid may be alone.
  std::size_t flaws = 0;
  std::size_t open_edges = 0;
  /// Each names the triangle or the vertex and its place in the grid, and is empty if there is none.
  std::string first_flaw;
  std::string first_open_edge;
  double area = 0;
  double volume = 0;  // if closed; negative if wound inside out
  long euler_characteristic = 0;
};

MeshMeasures measure(const Mesh& mesh, Vec3i extent);

}  // namespace kernelscope::isosurface
