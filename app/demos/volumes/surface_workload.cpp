#include "app/demos/volumes/surface_workload.h"

#include "app/core/canvas.h"
#include "app/demos/volumes/surface_checks.h"

namespace kernelscope::isosurface {

std::unique_ptr<Workload> make_workload(Buffer<float> field, Vec3i extent, float iso) {
  const Device device = field.device();
  const auto values = std::make_shared<Buffer<float>>(std::move(field));
  const auto marcher = std::make_shared<Marcher>(device);
  const auto vertices = std::make_shared<Buffer<MeshVertex>>();
  const auto triangles = std::make_shared<Buffer<MeshTriangle>>();
  const auto run = [=](Kernel kernel) {
    const MeshSize size = marcher->count(kernel, {values->data(), extent}, iso);
    vertices->grow_to(device, size.vertices);
    triangles->grow_to(device, size.triangles);
    marcher->emit({vertices->span(), triangles->span()});
  };
  // The mesh's memory exists only after a first run, so it is poisoned here and filled again.
  const auto check = [=](Kernel kernel, Checks& checks) {
    vertices->fill_with_byte(kFloatPoison);
    triangles->fill_with_byte(kFloatPoison);
    run(kernel);
    SurfaceErrors errors;
    errors.add({values->download().data(), extent}, iso, {vertices->download(), triangles->download()});
    errors.report(checks);
  };
  const auto demand = [=] {
    return Demand{static_cast<double>(values->span().size_bytes() + vertices->span().size_bytes() +
                                      triangles->span().size_bytes())};
  };
  return workload_of(
      {.work = {static_cast<double>(values->size()), "voxels"}, .run = run, .check = check, .demand = demand});
}

}  // namespace kernelscope::isosurface
