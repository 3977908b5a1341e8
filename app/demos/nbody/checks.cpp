#include "app/demos/nbody/checks.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "kernels/nbody/models.h"
#include "kernels/nbody/reference.h"

namespace kernelscope::nbody {
namespace {

constexpr std::size_t kAffordablePairs = 50'000'000;

double rounding_of(Precision precision) {
  return (precision == Precision::kFp32 ? std::numeric_limits<float>::epsilon()
                                        : std::numeric_limits<double>::epsilon()) /
         2;
}

void add_vector(Comparison& comparison, Vec3d actual, Vec3d expected) {
  comparison.add(actual.x, expected.x);
  comparison.add(actual.y, expected.y);
  comparison.add(actual.z, expected.z);
}

void compare_states(const std::string& name, const std::vector<Body>& actual, const std::vector<Body>& expected,
                    double tolerance, Checks& checks) {
  Comparison comparison{.shape = {expected.size(), 6}};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    add_vector(comparison, actual.at(i).position, expected[i].position);
    add_vector(comparison, actual.at(i).velocity, expected[i].velocity);
  }
  checks.compare(name, std::move(comparison), tolerance);
}

class Dynamics {
 public:
  Dynamics(Precision precision, Trials& trials)
      : precision_(precision), frame_(trials.frame()), checks_(&trials.checks()) {}

  void check_steps() const {
    constexpr int kSteps = 3;
    const Physics physics{.dt = 0.03, .gravity = 1.7, .softening = 0.2, .damping = 0.9};
    const auto simulation = start(make_bodies(Model::kCollision, 301, frame_.seed), physics);
    std::vector<Body> expected = simulation->bodies();
    for (int step = 0; step < kSteps; ++step) expected = reference_step(expected, physics);
    simulation->advance(kSteps);
    compare_states("three steps", simulation->bodies(), expected, 64 * rounding_of(precision_), *checks_);
  }

  void check_parts() const {
    const Physics physics;
    const auto simulation = start(make_bodies(Model::kPlummer, 2311, frame_.seed), physics);
    while (simulation->advance(1, 0).steps == 0) {
    }
    check_forces(*simulation, precision_, physics.softening, *checks_);
  }

  void check_kepler_orbit() const {
    constexpr double kEccentricity = 0.5;
    constexpr int kSteps = 2000;
    constexpr double kTime = 1.25 * 2 * std::numbers::pi;
    constexpr double kTolerance = 1e-3;  // the leapfrog's own error is half of this; a first-order method's is far more
    const auto simulation = start(kepler_pair(kEccentricity, 0), {.dt = kTime / kSteps, .softening = 0});
    simulation->advance(kSteps);
    compare_states("Kepler orbit", simulation->bodies(), kepler_pair(kEccentricity, kTime), kTolerance, *checks_);
  }

  void check_conservation() const {
    constexpr int kSteps = 100;
    constexpr double kEnergyTolerance = 1e-5;
    const Physics physics{.dt = 0.005, .gravity = 1.3, .softening = 0.1};
    const auto simulation = start(make_bodies(Model::kPlummer, 601, frame_.seed), physics);
    const double before = reference_energy(simulation->bodies(), physics);
    simulation->measure_energy_every(kSteps);
    simulation->advance(kSteps);
    const std::vector<Body> bodies = simulation->bodies();
    const double after = reference_energy(bodies, physics);
    Vec3d momentum;
    for (const Body& body : bodies) momentum += body.velocity * body.mass;
    checks_->expect_within("momentum", length(momentum), 16 * rounding_of(precision_));
    checks_->expect_within("energy", std::abs((after / before) - 1), kEnergyTolerance);
    checks_->compare("energy readout", {simulation->take_energies(), {before, after}}, 64 * rounding_of(precision_));
  }

 private:
  [[nodiscard]] std::unique_ptr<Simulation> start(const std::vector<Body>& bodies, const Physics& physics) const {
    std::unique_ptr<Simulation> simulation = Simulation::make(frame_.device, precision_, bodies);
    simulation->configure(frame_.kernel, physics);
    return simulation;
  }

  Precision precision_;
  Frame frame_;
  Checks* checks_;
};

}  // namespace

void check_forces(const Simulation& simulation, Precision precision, double softening, Checks& checks) {
  const std::vector<Vec3d> accelerations = simulation.accelerations();
  if (accelerations.empty()) return;
  const std::vector<Body> bodies = simulation.bodies();
  Comparison comparison{.shape = {bodies.size(), 3}};
  for (const std::size_t i : checks.pick(bodies.size(), kAffordablePairs / bodies.size())) {
    const ReferencePull expected = reference_pull(bodies, softening, i);
    const double scale = expected.gross > 0 ? expected.gross : 1;
    add_vector(comparison, accelerations[i] / scale, expected.acceleration / scale);
  }
  // Some roundings in each term, and a random walk of them along the sum.
  const double roundings = 16 + (2 * std::sqrt(static_cast<double>(bodies.size())));
  checks.compare("forces", std::move(comparison), roundings * rounding_of(precision));
}

void check_points(const Simulation& simulation, const std::vector<Vec4f>& points, Checks& checks) {
  constexpr std::size_t kAffordablePoints = 100'000;
  const std::vector<Body> bodies = simulation.bodies();
  Comparison comparison{.shape = {bodies.size(), 4}};
  for (const std::size_t i : checks.pick(bodies.size(), kAffordablePoints)) {
    const Vec4f point = points.at(i);
    const Vec3f expected = bodies[i].position.as<float>();
    comparison.add(point.x, expected.x);
    comparison.add(point.y, expected.y);
    comparison.add(point.z, expected.z);
    comparison.add(point.w, std::clamp(point.w, 0.0F, 1.0F));
  }
  checks.compare("points", std::move(comparison), 0);
}

void check_dynamics(Precision precision, Trials& trials) {
  const Dynamics dynamics(precision, trials);
  dynamics.check_steps();
  dynamics.check_parts();
  dynamics.check_kepler_orbit();
  dynamics.check_conservation();
}

}  // namespace kernelscope::nbody
