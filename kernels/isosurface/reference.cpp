#include "kernels/isosurface/reference.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/isosurface/marcher.h"

namespace kernelscope::isosurface {
namespace {

constexpr std::array<Vec3i, 3> kSteps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Vec3d gradient_of(Field field, Vec3i point) {
  Vec3d gradient;
  for (const Vec3i step : kSteps) {
    const Vec3i behind = field.holds(point - step) ? point - step : point;
    const Vec3i ahead = field.holds(point + step) ? point + step : point;
    gradient += step.as<double>() * ((double{field.at(ahead)} - field.at(behind)) / dot(ahead - behind, step));
  }
  return gradient;
}

ReferenceVertex vertex_between(Field field, double iso, Vec3i first, Vec3i second) {
  constexpr double kSlight = 1e-3;  // of the two gradients, below which rounding decides the direction
  double fraction = (iso - field.at(first)) / (double{field.at(second)} - field.at(first));
  if (field.at(first) == iso || field.at(second) == iso) fraction = std::abs(fraction - kOffSample);
  const Vec3d from = gradient_of(field, first);
  const Vec3d to = gradient_of(field, second);
  const Vec3d gradient = (from * (1 - fraction)) + (to * fraction);
  const bool has_direction = length(gradient) > kSlight * (length(from) + length(to));
  return {(first.as<double>() * (1 - fraction)) + (second.as<double>() * fraction),
          has_direction ? -normalize(gradient) : Vec3d()};
}

bool lie_in_one_face(Vec3f first, Vec3f second, Vec3i extent) {
  return std::ranges::any_of(kSteps, [&](Vec3i step) {
    const float place = dot(first, step.as<float>());
    return place == dot(second, step.as<float>()) && (place == 0 || place == static_cast<float>(dot(extent, step) - 1));
  });
}

/// For each vertex, those that an edge leads to from it.
class Arrows {
 public:
  explicit Arrows(const Mesh& mesh) : starts_(mesh.vertices.size() + 2), ends_(3 * mesh.triangles.size()) {
    for (const MeshTriangle& triangle : mesh.triangles) {
      for (const std::uint32_t vertex : triangle) ++starts_[vertex + 2];
    }
    for (std::size_t vertex = 1; vertex < starts_.size(); ++vertex) starts_[vertex] += starts_[vertex - 1];
    for (const MeshTriangle& triangle : mesh.triangles) {
      for (int corner = 0; corner < 3; ++corner)
        ends_[starts_[triangle.at(corner) + 1]++] = triangle.at((corner + 1) % 3);
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> from(std::size_t vertex) const {
    return std::span(ends_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> ends_;
};

void measure_edges(const Mesh& mesh, Vec3i extent, MeshMeasures& found) {
  const Arrows arrows(mesh);
  for (std::uint32_t from = 0; from < mesh.vertices.size(); ++from) {
    if (arrows.from(from).empty()) ++found.flaws;
    for (const std::uint32_t to : arrows.from(from)) {
      const Vec3f start = mesh.vertices[from].position;
      const Vec3f end = mesh.vertices[to].position;
      const bool is_open = std::ranges::count(arrows.from(to), from) == 0;
      const bool is_short =
          std::max({std::abs(end.x - start.x), std::abs(end.y - start.y), std::abs(end.z - start.z)}) <= 1.001F;
      found.open_edges += is_open ? 1 : 0;
      if (from == to || !is_short || std::ranges::count(arrows.from(from), to) != 1 ||
          (is_open && !lie_in_one_face(start, end, extent))) {
        ++found.flaws;
      }
    }
  }
}

}  // namespace

std::vector<ReferenceVertex> reference_vertices(Field field, double iso) {
  std::vector<ReferenceVertex> vertices;
  for (int z = 0; z < field.extent.z; ++z) {
    for (int y = 0; y < field.extent.y; ++y) {
      for (int x = 0; x < field.extent.x; ++x) {
        const auto look_at = [&](Vec3i next) {
          if ((field.at({x, y, z}) > iso) != (field.at(next) > iso))
            vertices.push_back(vertex_between(field, iso, {x, y, z}, next));
        };
        if (x + 1 < field.extent.x) look_at({x + 1, y, z});
        if (y + 1 < field.extent.y) look_at({x, y + 1, z});
        if (z + 1 < field.extent.z) look_at({x, y, z + 1});
      }
    }
  }
  return vertices;
}

MeshMeasures measure(const Mesh& mesh, Vec3i extent) {
  MeshMeasures found;
  for (const MeshTriangle& triangle : mesh.triangles) {
    if (std::ranges::max(triangle) >= mesh.vertices.size()) {
      ++found.flaws;
      continue;
    }
    const auto corner = [&](int place) { return mesh.vertices[triangle.at(place)].position.as<double>(); };
    found.area += length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    found.volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
  }
  if (found.flaws > 0) return found;
  measure_edges(mesh, extent, found);
  const std::size_t edges = ((3 * mesh.triangles.size()) + found.open_edges) / 2;
  found.euler_characteristic =
      static_cast<long>(mesh.vertices.size() + mesh.triangles.size()) - static_cast<long>(edges);
  return found;
}

}  // namespace kernelscope::isosurface
