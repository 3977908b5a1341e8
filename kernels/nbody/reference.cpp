#include "kernels/nbody/reference.h"

#include <cmath>

namespace kernelscope::nbody {

ReferenceAcceleration reference_acceleration(std::span<const Body> bodies, double softening, std::size_t index) {
  Vec3<long double> sum;  // wider than the fp64 kernels that it judges
  double gross = 0;
  for (const Body& other : bodies) {
    const Vec3d towards = other.position - bodies[index].position;
    if (towards == Vec3d{}) continue;
    const double softened = dot(towards, towards) + (softening * softening);
    const Vec3d term = towards * (other.mass / (softened * std::sqrt(softened)));
    sum += term.as<long double>();
    gross += length(term);
  }
  return {sum.as<double>(), gross};
}

double reference_energy(std::span<const Body> bodies, const Physics& physics) {
  long double energy = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    energy += bodies[i].mass * dot(bodies[i].velocity, bodies[i].velocity) / 2;
    for (const Body& other : bodies.first(i)) {
      const double distance = std::hypot(length(other.position - bodies[i].position), physics.softening);
      energy -= physics.gravity * bodies[i].mass * other.mass / distance;
    }
  }
  return static_cast<double>(energy);
}

std::vector<Body> reference_step(std::vector<Body> bodies, const Physics& physics) {
  const auto kick = [&] {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      bodies[i].velocity +=
          reference_acceleration(bodies, physics.softening, i).acceleration * (physics.gravity * physics.dt / 2);
    }
  };
  kick();
  for (Body& body : bodies) body.position += body.velocity * physics.dt;
  kick();
  for (Body& body : bodies) body.velocity = body.velocity * physics.damping;
  return bodies;
}

std::vector<Body> kepler_pair(double eccentricity, double time) {
  constexpr double kHeavier = 0.7;
  constexpr int kNewtonSteps = 30;
  // The orbit's plane is askew, so that all three coordinates are tested.
  constexpr Vec3d kMajorAxis{2.0 / 3, 1.0 / 3, 2.0 / 3};
  constexpr Vec3d kMinorAxis{-1.0 / 3, -2.0 / 3, 2.0 / 3};
  double anomaly = time;
  const auto radius = [&] { return 1 - (eccentricity * std::cos(anomaly)); };
  for (int i = 0; i < kNewtonSteps; ++i) anomaly -= (anomaly - (eccentricity * std::sin(anomaly)) - time) / radius();
  const Vec3d minor = kMinorAxis * std::sqrt(1 - (eccentricity * eccentricity));
  const Vec3d apart = (kMajorAxis * (std::cos(anomaly) - eccentricity)) + (minor * std::sin(anomaly));
  const Vec3d parting = ((minor * std::cos(anomaly)) - (kMajorAxis * std::sin(anomaly))) / radius();
  return {{kHeavier, apart * (kHeavier - 1), parting * (kHeavier - 1)},
          {1 - kHeavier, apart * kHeavier, parting * kHeavier}};
}

}  // namespace kernelscope::nbody
