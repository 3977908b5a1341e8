#pragma once

#include "app/core/checks.h"
#include "app/core/demo.h"
#include "app/core/running_check.h"
#include "kernels/isosurface/reference.h"

namespace kernelscope::isosurface {

/// Gathers what is wrong with the meshes of one or more fields.
class SurfaceErrors {
 public:
  /// `field` is on the host.
  MeshMeasures add(Field field, float iso, const Mesh& mesh);
  void report(Checks& checks) const;

 private:
  RunningCheck vertex_counts_;
  RunningCheck positions_{1e-6};
  RunningCheck normals_{1e-3};
  RunningCheck flaws_;
};

/// Checks the meshes of random fields, of a sphere, whose area and volume are known, and of a torus, which has one
/// hole.
void check_known_fields(Trials& trials);

}  // namespace kernelscope::isosurface
