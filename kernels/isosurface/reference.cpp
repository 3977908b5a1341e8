#include "kernels/isosurface/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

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
  [[nodiscard]] std::ptrdiff_t count(std::uint32_t start, std::uint32_t end) const {
    return std::ranges::count(from(start), end);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> ends_;
};

std::string describe_vertex(const Mesh& mesh, std::uint32_t vertex) {
  const Vec3f place = mesh.vertices[vertex].position;
  std::ostringstream text;
  text << "vertex " << vertex << " at (" << place.x << ", " << place.y << ", " << place.z << ")";
  return text.str();
}

std::string describe_edge(const Mesh& mesh, std::size_t triangle, std::uint32_t from, std::uint32_t to) {
  return "the edge of triangle " + std::to_string(triangle) + " from " + describe_vertex(mesh, from) + " to " +
         describe_vertex(mesh, to);
}

/// What is wrong with the edge, or null.
const char* flaw_of_edge(const Mesh& mesh, const Arrows& arrows, Vec3i extent, std::uint32_t from, std::uint32_t to) {
  const Vec3f start = mesh.vertices[from].position;
  const Vec3f end = mesh.vertices[to].position;
  const bool is_short =
      std::max({std::abs(end.x - start.x), std::abs(end.y - start.y), std::abs(end.z - start.z)}) <= 1.001F;
  if (from == to) return " joins a vertex to itself";
  if (!is_short) return " does not fit in one cell";
  if (arrows.count(from, to) != 1) return " is also in another triangle, in the same direction";
  if (arrows.count(to, from) == 0 && !lie_in_one_face(start, end, extent)) return " has no triangle on its other side";
  return nullptr;
}

void measure_edges(const Mesh& mesh, Vec3i extent, MeshMeasures& found) {
  const Arrows arrows(mesh);
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = mesh.triangles[triangle].at(corner);
      const std::uint32_t to = mesh.triangles[triangle].at((corner + 1) % 3);
      if (arrows.count(to, from) == 0 && found.open_edges++ == 0)
        found.first_open_edge = describe_edge(mesh, triangle, from, to);
      const char* flaw = flaw_of_edge(mesh, arrows, extent, from, to);
      if (flaw != nullptr && found.flaws++ == 0) found.first_flaw = describe_edge(mesh, triangle, from, to) + flaw;
    }
  }
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    if (arrows.from(vertex).empty() && found.flaws++ == 0)
      found.first_flaw = describe_vertex(mesh, vertex) + " is in no triangle";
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
    if (const std::uint32_t highest = std::ranges::max(triangle); highest >= mesh.vertices.size()) {
      if (found.flaws++ == 0) {
        found.first_flaw = "triangle " + std::to_string(&triangle - mesh.triangles.data()) + " names vertex " +
                           std::to_string(highest) + ", but there are only " + std::to_string(mesh.vertices.size());
      }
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
