#include "kernels/raytracer/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace kernelscope::raytracer::reference {
namespace {

using std::numbers::pi;

constexpr double kMiss = kFar;
/// A hair, as a fraction of the coordinates involved: some tens of a float's rounding errors.
constexpr double kHair = 4e-6;

struct Line {
  Vec3d origin, direction;
};

/// The part of a line that is inside a solid.
struct Chord {
  double in = -kMiss;
  double out = kMiss;

  [[nodiscard]] bool is_ahead() const { return in <= out && out > 0; }
};

constexpr Chord kNoChord{kMiss, -kMiss};

Chord through_sphere(const Line& line, double radius) {
  const double a = dot(line.direction, line.direction);
  const double b = 2 * dot(line.origin, line.direction);
  const double discriminant = (b * b) - (4 * a * (dot(line.origin, line.origin) - (radius * radius)));
  if (discriminant < 0) return kNoChord;
  return {(-b - std::sqrt(discriminant)) / (2 * a), (-b + std::sqrt(discriminant)) / (2 * a)};
}

/// Cuts away what lies beyond the plane dot(normal, point) = offset.
void clip(Chord& chord, const Line& line, Vec3d normal, double offset) {
  const double gap = offset - dot(normal, line.origin);
  const double speed = dot(normal, line.direction);
  if (speed > 0) chord.out = std::min(chord.out, gap / speed);
  if (speed < 0) chord.in = std::max(chord.in, gap / speed);
  if (speed == 0 && gap < 0) chord = kNoChord;
}

/// `line` is relative to the solid's center.
Chord through_solid(const Shape& solid, const Line& line, double growth) {
  if (solid.kind == ShapeKind::kSphere) return through_sphere(line, solid.b.x + growth);
  const Vec3d x_axis = solid.c.as<double>();
  const Vec3d y_axis{0, 1, 0};
  Chord chord;
  for (const double side : {-1.0, 1.0}) {
    clip(chord, line, x_axis * side, solid.b.x + growth);
    clip(chord, line, y_axis * side, solid.b.y + growth);
    clip(chord, line, cross(x_axis, y_axis) * side, solid.b.z + growth);
  }
  return chord;
}

Bracket hit_solid(const Shape& solid, const Line& line, double hair) {
  const Chord larger = through_solid(solid, line, hair);
  if (!larger.is_ahead()) return {kMiss, kMiss};
  const Chord smaller = through_solid(solid, line, -hair);
  if (larger.in > 0) return {larger.in, smaller.is_ahead() ? smaller.in : kMiss};
  if (smaller.is_ahead() && smaller.in < 0) return {smaller.out, larger.out};
  return {0, kMiss};  // it starts on the surface
}

/// `line` is relative to the first corner.
Bracket hit_triangle(const Shape& triangle, const Line& line, double hair) {
  const Vec3d first = triangle.a.as<double>();
  const std::array corners{Vec3d{}, triangle.b.as<double>() - first, triangle.c.as<double>() - first};
  const Vec3d normal = cross(corners[1], corners[2]);
  const double speed = dot(normal, line.direction);
  if (speed == 0 || (speed > 0 && triangle.is_one_sided)) return {kMiss, kMiss};
  const double distance = -dot(normal, line.origin) / speed;
  const double slack = hair * length(normal) / std::abs(speed);
  if (distance + slack < 0) return {kMiss, kMiss};

  // How far inside the nearest edge the line passes, as seen along it.
  double inside = kMiss;
  for (std::size_t edge = 0; edge < corners.size(); ++edge) {
    const Vec3d inward = cross(line.direction, corners.at((edge + 1) % corners.size()) - corners.at(edge));
    inside = std::min(inside, dot(line.origin - corners.at(edge), inward) / std::copysign(length(inward), speed));
    if (inside < -hair) return {kMiss, kMiss};
  }
  return {std::max(distance - slack, 0.0), inside > hair && distance > slack ? distance + slack : kMiss};
}

double schlick(double head_on, double cosine) { return head_on + ((1 - head_on) * std::pow(1 - cosine, 5)); }

double brdf(const RoughFloor& floor, Vec3d viewer, Vec3d light) {
  const auto tangent_squared = [](Vec3d v) { return (1 - (v.y * v.y)) / (v.y * v.y); };
  const double variance = floor.roughness * floor.roughness;
  const auto masking = [&](Vec3d v) { return 2 / (1 + std::sqrt(1 + (variance * tangent_squared(v)))); };
  const Vec3d half = normalize(viewer + light);
  const double facets = variance / (pi * std::pow(half.y, 4) * std::pow(variance + tangent_squared(half), 2));
  const double mirrored = facets * masking(viewer) * masking(light) / (4 * viewer.y * light.y);
  return (schlick(floor.head_on_reflectance, dot(viewer, half)) * mirrored) +
         ((1 - schlick(floor.head_on_reflectance, viewer.y)) * floor.base_albedo / pi);
}

}  // namespace

Bracket closest_hit(std::span<const Shape> shapes, const Ray& ray) {
  const Vec3d origin = ray.origin.as<double>();
  const double origin_size = length(origin);
  Bracket closest{kMiss, kMiss};
  for (const Shape& shape : shapes) {
    const Line line{origin - shape.a.as<double>(), ray.direction.as<double>()};
    const double hair = kHair * (origin_size + length(shape.a.as<double>()));
    const Bracket hit =
        shape.kind == ShapeKind::kTriangle ? hit_triangle(shape, line, hair) : hit_solid(shape, line, hair);
    closest = {std::min(closest.earliest, hit.earliest), std::min(closest.latest, hit.latest)};
  }
  return closest;
}

double display_level(double radiance, double stops) {
  if (!std::isfinite(radiance) || radiance < 0) return std::numeric_limits<double>::quiet_NaN();
  const double x = radiance * std::pow(2.0, stops);
  const double film = ((2.51 * x * x) + (0.03 * x)) / ((2.43 * x * x) + (0.59 * x) + 0.14);
  return 255 * std::sqrt(std::min(film, 1.0));
}

std::int64_t samples_at(int x, int y, std::int64_t slices) {
  constexpr int kSide = 8;
  constexpr std::int64_t kCells = 64;
  constexpr std::array<int, kCells> kBayer{
      0,  32, 8,  40, 2,  34, 10, 42,  //
      48, 16, 56, 24, 50, 18, 58, 26,  //
      12, 44, 4,  36, 14, 46, 6,  38,  //
      60, 28, 52, 20, 62, 30, 54, 22,  //
      3,  35, 11, 43, 1,  33, 9,  41,  //
      51, 19, 59, 27, 49, 17, 57, 25,  //
      15, 47, 7,  39, 13, 45, 5,  37,  //
      63, 31, 55, 23, 61, 29, 53, 21,
  };
  return (slices / kCells) + (kBayer.at((y % kSide * kSide) + (x % kSide)) < slices % kCells ? 1 : 0);
}

double reflected(const RoughFloor& floor, Vec3d viewer, double cone_half_angle) {
  constexpr int kSteps = 96;
  const double polar_step = cone_half_angle / kSteps;
  const double azimuth_step = 2 * pi / kSteps;
  double sum = 0;
  for (int ring = 0; ring < kSteps; ++ring) {
    const double polar = (ring + 0.5) * polar_step;
    for (int spoke = 0; spoke < kSteps; ++spoke) {
      const double azimuth = spoke * azimuth_step;
      const Vec3d light{std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
      sum += brdf(floor, viewer, light) * light.y * std::sin(polar);
    }
  }
  return sum * polar_step * azimuth_step;
}

}  // namespace kernelscope::raytracer::reference
