#include "kernels/nbody/extent.h"

#include <algorithm>
#include <vector>

namespace kernelscope::nbody {
namespace {

constexpr std::size_t kMaxSamples = 4096;

template <typename Measure>
double quantile(std::span<const Body> bodies, double fraction, const Measure& measure) {
  std::vector<double> values(std::min(bodies.size(), kMaxSamples));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = measure(bodies[i * bodies.size() / values.size()]);
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

double size_of(Vec3d vector) { return std::hypot(vector.x, vector.y, vector.z); }
double or_one(double size) { return size > 0 && std::isfinite(size) ? size : 1; }

}  // namespace

Extent extent_of(std::span<const Body> bodies) {
  constexpr double kBulk = 0.75;
  constexpr double kMaxBeyondBulk = 4;
  constexpr std::size_t kFew = 32;
  if (bodies.empty()) return {};
  Vec3d center;
  for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z})
    center.*axis = quantile(bodies, 0.5, [=](const Body& body) { return body.position.*axis; });
  const auto distance = [&](const Body& body) { return size_of(body.position - center); };
  const auto radius = [&] {
    const double bulk = quantile(bodies, kBulk, distance);
    const double farthest = quantile(bodies, 1, distance);
    if (bulk == 0) return farthest;
    return bodies.size() <= kFew ? std::min(farthest, kMaxBeyondBulk * bulk) : bulk;
  };

  // The median finds the bulk, and then its center of mass is the better middle.
  const double reach = radius();
  double mass = 0;
  double near_mass = 0;
  Vec3d moment;
  for (const Body& body : bodies) {
    mass += body.mass;
    const Vec3d offset = (body.position - center) / or_one(reach);
    if (dot(offset, offset) > 1 + 1e-9) continue;
    near_mass += body.mass;
    moment += (body.position - center) * body.mass;
  }
  if (near_mass > 0) center += moment / near_mass;
  return {center, or_one(radius()),
          or_one(quantile(bodies, 0.5, [](const Body& body) { return size_of(body.velocity); })), or_one(mass)};
}

}  // namespace kernelscope::nbody
