#pragma once

#include "app/core/checks.h"
#include "app/core/demo.h"
#include "kernels/isosurface/reference.h"

namespace kernelscope::isosurface {

/// Gathers what is wrong with the meshes of one or more fields.
class SurfaceErrors {
 public:
  /// `field` is on the host.
  MeshMeasures add(Field field, float iso, const Mesh& mesh);
  void report(Checks& checks) const;

 private:
  double miscount_ = 0;
  double position_ = 0;
  double normal_ = 0;
  double flaws_ = 0;
};

/// Random fields, a sphere and a torus, whose meshes have known measures.
void check_known_fields(Trials& trials);

}  // namespace kernelscope::isosurface
