#include "kernels/nbody/models.h"

#include <algorithm>
#include <numbers>

#include "kernels/runtime/random.h"

namespace kernelscope::nbody {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr Vec3d kUp{0, 1, 0};

// The functions below make one body each, with a mass relative to the mean.

Vec3d normal_vector(Random& random) { return {random.normal(), random.normal(), random.normal()}; }
Vec3d direction(Random& random) { return normalize(normal_vector(random)); }

/// From Plummer's sphere, in equilibrium by itself. The outermost bodies, which would be far out of sight, are left
/// out.
Body plummer_body(Random& random, double mass, double scale) {
  constexpr double kKeptMass = 0.98;
  const double enclosed = kKeptMass * (1 - random.uniform());
  const double radius = scale / std::sqrt(std::pow(enclosed, -2.0 / 3) - 1);
  // The ratio q of speed to escape speed has the density q² (1 - q²)^3.5, which stays below 0.1.
  double fraction = random.uniform();
  while (0.1 * random.uniform() > fraction * fraction * std::pow(1 - (fraction * fraction), 3.5))
    fraction = random.uniform();
  const double escape_speed = std::sqrt(2 * mass / std::hypot(radius, scale));
  return {1, direction(random) * radius, direction(random) * (fraction * escape_speed), enclosed};
}

/// A light exponential disc, with two spiral arms, round a heavy bulge that keeps it from breaking up.
Body galaxy_body(Random& random, bool is_in_bulge) {
  constexpr double kBulgeMass = 0.82;
  constexpr double kBulgeScale = 0.16;
  constexpr double kDiscScale = 0.42;
  constexpr double kThickness = 0.02;
  constexpr double kUnrest = 0.04;  // random speed, as a fraction of the orbital speed
  if (is_in_bulge) {
    Body body = plummer_body(random, kBulgeMass, kBulgeScale);
    body.mass = 5 * kBulgeMass;  // the bulge has one body in five
    body.origin = 0;
    return body;
  }
  // Two exponential variables add up to the radius of an exponential disc; the ranges trim its center and rim.
  const double scaled = -std::log(random.uniform(0.06, 0.8) * random.uniform(0.06, 0.8));
  const double radius = kDiscScale * scaled;
  const double from_arm = random.uniform(0, 2 * kPi);
  const double angle = from_arm - (0.3 * std::sin(2 * from_arm)) + (2.2 * std::log(radius));
  const Vec3d outwards{std::cos(angle), 0, std::sin(angle)};
  const double enclosed = (kBulgeMass * std::pow(radius / std::hypot(radius, kBulgeScale), 3)) +
                          ((1 - kBulgeMass) * (1 - ((1 + scaled) * std::exp(-scaled))));
  const Vec3d position = (outwards * radius) + (kUp * (kThickness * random.normal()));
  const Vec3d velocity = (cross(kUp, outwards) + (normal_vector(random) * kUnrest)) * std::sqrt(enclosed / radius);
  return {1.25 * (1 - kBulgeMass), position, velocity, std::min(scaled / 3, 1.0)};
}

Vec3d tilted(Vec3d v, double angle) {
  return {v.x, (v.y * std::cos(angle)) - (v.z * std::sin(angle)), (v.y * std::sin(angle)) + (v.z * std::cos(angle))};
}

/// Two galaxies that orbit the way they spin, which draws out the longest tails.
Body collision_body(Random& random, bool is_second, bool is_in_bulge) {
  constexpr Vec3d kStart{2.3, 0, 0.5};
  constexpr Vec3d kApproach{-0.26, 0, -0.27};
  const Body body = galaxy_body(random, is_in_bulge);
  const double side = is_second ? -1 : 1;
  const double tilt = is_second ? 0.75 : -0.2;
  return {body.mass, tilted(body.position, tilt) + (kStart * side), tilted(body.velocity, tilt) + (kApproach * side),
          is_second ? 1.0 : 0.0};
}

/// A thin, spinning shell, which falls in on itself.
Body shell_body(Random& random) {
  const Vec3d outwards = direction(random);
  return {1, outwards * random.uniform(1.9, 2.0), cross(kUp, outwards) * 0.42, std::abs(outwards.y)};
}

/// A cool cube, which gathers into clumps as it collapses.
Body random_body(Random& random) {
  constexpr double kHalfSide = 1.6;
  const Vec3d place{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
  return {1, place * kHalfSide, normal_vector(random) * 0.04, dot(place, place) / 3};
}

Body body_of(Model model, int index, int count, Random& random) {
  const bool is_in_bulge = index % 5 == 0;
  switch (model) {
    case Model::kCollision: return collision_body(random, 2 * index >= count, is_in_bulge);
    case Model::kDisc: return galaxy_body(random, is_in_bulge);
    case Model::kPlummer: return plummer_body(random, 1, 3 * kPi / 16);  // which makes the energy -1/4
    case Model::kShell: return shell_body(random);
    case Model::kRandom: break;
  }
  return random_body(random);
}

}  // namespace

std::vector<Body> make_bodies(Model model, int count, std::uint64_t seed) {
  std::vector<Body> bodies(count);
#pragma omp parallel for
  for (int index = 0; index < count; ++index) {
    Random random(seed, index);
    bodies[index] = body_of(model, index, count, random);
    bodies[index].mass *= random.uniform(0.5, 1.5);
  }

  Body whole;
  for (const Body& body : bodies) {
    whole.mass += body.mass;
    whole.position += body.position * body.mass;
    whole.velocity += body.velocity * body.mass;
  }
  for (Body& body : bodies) {
    body.mass *= (model == Model::kCollision ? 2 : 1) / whole.mass;
    body.position -= whole.position / whole.mass;
    body.velocity -= whole.velocity / whole.mass;
  }
  return bodies;
}

}  // namespace kernelscope::nbody
