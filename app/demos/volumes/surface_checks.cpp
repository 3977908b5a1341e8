#include "app/demos/volumes/surface_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "kernels/isosurface/marcher.h"
#include "kernels/runtime/random.h"

namespace kernelscope::isosurface {
namespace {

/// Unlike std::max, it keeps a NaN.
void raise(double& worst, double error) {
  if (!std::isnan(worst) && !(error <= worst)) worst = error;
}

MeshMeasures check_field(Trials& trials, const std::string& name, Vec3i extent,
                         const std::function<double(Vec3i)>& value_at) {
  std::vector<float> values(count_of(extent));
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = static_cast<float>(value_at(point_in(extent, index)));
  const Buffer<float> on_device(trials.frame().device, values);
  const Mesh mesh = Marcher(trials.frame().device).extract(trials.frame().kernel, {on_device.data(), extent}, 0);
  SurfaceErrors errors;
  const MeshMeasures measures = errors.add({values.data(), extent}, 0, mesh);
  trials.name_checks(name);
  errors.report(trials.checks());
  return measures;
}

void check_random_fields(Trials& trials) {
  Random random(trials.frame().seed);
  // Rows of one word, one sample more, and more than a warp's eight words.
  for (const Vec3i extent : {Vec3i{2, 2, 2}, {32, 3, 5}, {33, 7, 2}, {259, 2, 3}}) {
    check_field(trials, fmt::format("noise {}x{}x{}", extent.x, extent.y, extent.z), extent,
                [&](Vec3i /*point*/) { return random.uniform(-1, 1); });
  }
  constexpr Vec3i kExtent{37, 19, 17};  // enough cells for each of the 256 cases to come many times
  const Field inner{.extent = kExtent - all_axes(2)};
  const MeshMeasures walled = check_field(trials, "walled noise", kExtent, [&](Vec3i point) {
    return inner.holds(point - all_axes(1)) ? random.uniform(-1, 1) : -1;
  });
  trials.checks().expect_within("open edges", static_cast<double>(walled.open_edges), 0);
  trials.checks().expect_within("wound inside out", walled.volume > 0 ? 0 : 1, 0);
}

}  // namespace

MeshMeasures SurfaceErrors::add(Field field, float iso, const Mesh& mesh) {
  const std::vector<ReferenceVertex> expected = reference_vertices(field, iso);
  miscount_ += std::abs(static_cast<double>(expected.size()) - static_cast<double>(mesh.vertices.size()));
  for (std::size_t index = 0; index < std::min(expected.size(), mesh.vertices.size()); ++index) {
    const Vec3d normal = mesh.vertices[index].normal.as<double>();
    const ReferenceVertex& wanted = expected[index];
    raise(position_,
          length(mesh.vertices[index].position.as<double>() - wanted.position) / (1 + length(wanted.position)));
    raise(normal_, wanted.normal == Vec3d() ? std::abs(length(normal) - 1) : length(normal - wanted.normal));
  }
  const MeshMeasures measures = measure(mesh, field.extent);
  flaws_ += static_cast<double>(measures.flaws);
  return measures;
}

void SurfaceErrors::report(Checks& checks) const {
  checks.expect_within("vertices too many or too few", miscount_, 0);
  checks.expect_within("positions, relative", position_, 1e-6);
  checks.expect_within("normals", normal_, 1e-3);
  checks.expect_within("holes and flipped triangles", flaws_, 0);
}

void check_known_fields(Trials& trials) {
  constexpr double kRadius = 15.3;
  constexpr double kPi = std::numbers::pi;
  constexpr Vec3d kMiddle{20.2, 17.9, 18.4};
  constexpr Vec3i kExtent{41, 37, 39};
  Checks& checks = trials.checks();
  check_random_fields(trials);

  const MeshMeasures ball =
      check_field(trials, "ball", kExtent, [&](Vec3i point) { return kRadius - length(point.as<double>() - kMiddle); });
  checks.expect_within("area, relative", std::abs((ball.area / (4 * kPi * kRadius * kRadius)) - 1), 0.003);
  checks.expect_within("volume, relative", std::abs((ball.volume / (4 * kPi * std::pow(kRadius, 3) / 3)) - 1), 0.005);

  const MeshMeasures torus = check_field(trials, "torus", kExtent, [&](Vec3i point) {
    const Vec3d own = point.as<double>() - kMiddle;
    return 4.2 - std::hypot(std::hypot(own.x, own.z) - 11.5, own.y);
  });
  checks.expect_within("genus, from 1", std::abs(static_cast<double>(torus.euler_characteristic) / 2), 0);
}

}  // namespace kernelscope::isosurface
