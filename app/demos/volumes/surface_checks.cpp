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

std::string text_of(Vec3d vector) { return fmt::format("({:.8g}, {:.8g}, {:.8g})", vector.x, vector.y, vector.z); }

void check_relative(const std::string& name, double actual, double expected, double tolerance, Checks& checks) {
  checks.expect_within(name + ", relative", std::abs((actual / expected) - 1), tolerance,
                       fmt::format("it is {:.6g} and should be {:.6g}", actual, expected));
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
  // The tuned kernel packs 32 samples of a row into a word, and a warp takes eight words. After the smallest field,
  // these have rows of exactly one word, of one sample more, and of one and three samples more than eight words.
  for (const Vec3i extent : {Vec3i{2, 2, 2}, {32, 3, 5}, {33, 7, 2}, {257, 3, 2}, {259, 2, 3}}) {
    check_field(trials, fmt::format("noise {}x{}x{}", extent.x, extent.y, extent.z), extent,
                [&](Vec3i /*point*/) { return random.uniform(-1, 1); });
  }
  constexpr Vec3i kExtent{37, 19, 17};  // enough cells for each of the 256 cases to come many times
  const Field inner{.extent = kExtent - all_axes(2)};
  const MeshMeasures walled = check_field(trials, "walled noise", kExtent, [&](Vec3i point) {
    return inner.holds(point - all_axes(1)) ? random.uniform(-1, 1) : -1;
  });
  trials.checks().expect_within("open edges", static_cast<double>(walled.open_edges), 0,
                                "the first is " + walled.first_open_edge);
  trials.checks().expect_within("wound inside out", walled.volume > 0 ? 0 : 1, 0,
                                fmt::format("the volume is {:.6g} and should be positive", walled.volume));
}

}  // namespace

MeshMeasures SurfaceErrors::add(Field field, float iso, const Mesh& mesh) {
  const std::vector<ReferenceVertex> expected = reference_vertices(field, iso);
  const std::size_t mesh_index = vertex_counts_.count();
  vertex_counts_.add(std::abs(static_cast<double>(expected.size()) - static_cast<double>(mesh.vertices.size())), [&] {
    return fmt::format("mesh {}, has {} vertices and should have {}", mesh_index, mesh.vertices.size(),
                       expected.size());
  });
  for (std::size_t index = 0; index < std::min(expected.size(), mesh.vertices.size()); ++index) {
    const Vec3d position = mesh.vertices[index].position.as<double>();
    const Vec3d normal = mesh.vertices[index].normal.as<double>();
    const ReferenceVertex& wanted = expected[index];
    const auto describe = [&](Vec3d actual, const std::string& should_be) {
      return fmt::format("vertex {} of mesh {}, is {} and should be {}", index, mesh_index, text_of(actual), should_be);
    };
    positions_.add(length(position - wanted.position) / (1 + length(wanted.position)),
                   [&] { return describe(position, text_of(wanted.position)); });
    if (wanted.normal == Vec3d()) {  // the reference gives no direction here, so any unit vector will do
      normals_.add(std::abs(length(normal) - 1), [&] { return describe(normal, "of length 1"); });
    } else {
      normals_.add(length(normal - wanted.normal), [&] { return describe(normal, text_of(wanted.normal)); });
    }
  }
  const MeshMeasures measures = measure(mesh, field.extent);
  flaws_.add(static_cast<double>(measures.flaws), [&] {
    return fmt::format("mesh {}, has {} flaws; the first is that {}", mesh_index, measures.flaws, measures.first_flaw);
  });
  return measures;
}

void SurfaceErrors::report(Checks& checks) const {
  vertex_counts_.report_largest_error("vertices too many or too few", checks);
  positions_.report_largest_error("positions, relative", checks);
  normals_.report_largest_error("normals", checks);
  flaws_.report_largest_error("holes and flipped triangles", checks);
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
  check_relative("area", ball.area, 4 * kPi * kRadius * kRadius, 0.003, checks);
  check_relative("volume", ball.volume, 4 * kPi * std::pow(kRadius, 3) / 3, 0.005, checks);

  const MeshMeasures torus = check_field(trials, "torus", kExtent, [&](Vec3i point) {
    const Vec3d own = point.as<double>() - kMiddle;
    return 4.2 - std::hypot(std::hypot(own.x, own.z) - 11.5, own.y);
  });
  checks.expect_within("genus, from 1", std::abs(static_cast<double>(torus.euler_characteristic) / 2), 0,
                       fmt::format("vertices - edges + faces is {} and should be 0", torus.euler_characteristic));
}

}  // namespace kernelscope::isosurface
