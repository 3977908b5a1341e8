#include "app/demos/volumes/surface_workload.h"

#include "app/core/canvas.h"
#include "app/demos/volumes/surface_checks.h"

namespace kernelscope::isosurface {
namespace {

class Meshing final : public Workload {
 public:
  Meshing(Buffer<float> values, Vec3i extent, float iso)
      : values_(std::move(values)), field_{values_.data(), extent}, iso_(iso), marcher_(values_.device()) {}

  void run(Kernel kernel) override {
    const MeshSize size = marcher_.count(kernel, field_, iso_);
    vertices_.grow_to(values_.device(), size.vertices);
    triangles_.grow_to(values_.device(), size.triangles);
    marcher_.emit({vertices_.span(), triangles_.span()});
  }

  void verify(Kernel kernel, Checks& checks) override {
    run(kernel);
    vertices_.fill_with_byte(kFloatPoison);
    triangles_.fill_with_byte(kFloatPoison);
    run(kernel);
    SurfaceErrors errors;
    errors.add({values_.download().data(), field_.extent}, iso_, {vertices_.download(), triangles_.download()});
    errors.report(checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(values_.size()), "voxels"}; }
  [[nodiscard]] Demand demand() const override {
    return {.bytes = static_cast<double>(values_.span().size_bytes() + vertices_.span().size_bytes() +
                                         triangles_.span().size_bytes())};
  }

 private:
  Buffer<float> values_;
  Field field_;
  float iso_;
  Marcher marcher_;
  Buffer<MeshVertex> vertices_;
  Buffer<MeshTriangle> triangles_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Buffer<float> field, Vec3i extent, float iso) {
  return std::make_unique<Meshing>(std::move(field), extent, iso);
}

}  // namespace kernelscope::isosurface
