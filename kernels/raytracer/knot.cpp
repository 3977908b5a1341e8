#include "kernels/raytracer/knot.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kernelscope::raytracer {
namespace {

// In the units of the curve below, which reaches 3 from its center.
constexpr float kDepth = 1.25F;
constexpr float kTubeRadius = 0.56F;

struct Vertex {
  Vec3f position, normal;
};

float angle_of(int step, int steps) { return 2 * kPi * static_cast<float>(step) / static_cast<float>(steps); }

Vec3f trefoil(float t) {
  return {std::sin(t) + (2 * std::sin(2 * t)), (2 * std::cos(2 * t)) - std::cos(t), kDepth * std::sin(3 * t)};
}

/// A circle of vertices for each segment.
std::vector<Vertex> tube(int segments, int sides) {
  std::vector<Vertex> vertices;
  for (int segment = 0; segment < segments; ++segment) {
    const Vec3f center = trefoil(angle_of(segment, segments));
    const Vec3f tangent =
        normalize(trefoil(angle_of(segment + 1, segments)) - trefoil(angle_of(segment - 1, segments)));
    // The curve never heads along z, so these axes turn smoothly and the tube closes with no twist.
    const Vec3f across = normalize(cross(tangent, Vec3f{0, 0, 1}));
    const Vec3f over = cross(tangent, across);
    for (int side = 0; side < sides; ++side) {
      const float angle = angle_of(side, sides);
      const Vec3f spoke = (across * std::cos(angle)) + (over * std::sin(angle));
      vertices.push_back({center + (spoke * kTubeRadius), spoke});
    }
  }
  return vertices;
}

}  // namespace

void add_knot(Scene& scene, float height, int segments, int sides, int material) {
  std::vector<Vertex> vertices = tube(segments, sides);
  const auto [lowest, highest] = std::ranges::minmax(vertices, {}, [](const Vertex& v) { return v.position.y; });
  const float scale = height / (highest.position.y - lowest.position.y);
  for (Vertex& vertex : vertices) vertex.position = (vertex.position - Vec3f{0, lowest.position.y, 0}) * scale;

  const auto at = [&](int segment, int side) { return vertices[((segment % segments) * sides) + (side % sides)]; };
  const auto add = [&](const Vertex& a, const Vertex& b, const Vertex& c) {
    scene.add_smooth_triangle({a.position, b.position, c.position}, {a.normal, b.normal, c.normal}, material);
  };
  for (int segment = 0; segment < segments; ++segment) {
    for (int side = 0; side < sides; ++side) {
      add(at(segment, side), at(segment, side + 1), at(segment + 1, side + 1));
      add(at(segment, side), at(segment + 1, side + 1), at(segment + 1, side));
    }
  }
}

}  // namespace kernelscope::raytracer
