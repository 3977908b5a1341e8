#include "app/demos/nbody/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <set>

#include "kernels/nbody/models.h"
#include "kernels/nbody/reference.h"

namespace kernelscope::nbody {
namespace {

constexpr std::size_t kMaxCheckedPairs = 50'000'000;  // for each thread
constexpr std::size_t kMinForPercentile = 1000;
/// A body's error is divided by at least this fraction of the summed magnitudes of the forces on it.
constexpr double kMinNetFraction = 0.3;
constexpr double kRoundingsInTerm = 16;

double rounding_of(Precision precision) {
  return (precision == Precision::kFp32 ? std::numeric_limits<float>::epsilon()
                                        : std::numeric_limits<double>::epsilon()) /
         2;
}

/// The rounding error expected of a sum that is accumulated in short runs: a few roundings in each term, plus a random
/// walk that grows as the square root of the number of terms.
double rounding_in_runs(double terms, Precision precision) {
  return (kRoundingsInTerm + (2 * std::sqrt(terms))) * rounding_of(precision);
}

/// The rounding error of a sum that is accumulated in one long run. Distant bodies change only the last few bits of the
/// sum, and their rounding errors can all have the same sign.
double rounding_in_one_run(double terms, Precision precision) {
  return (kRoundingsInTerm + terms) * rounding_of(precision);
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

/// The tolerance is relative to `expected`.
void check_energy(const std::string& name, double actual, double expected, double tolerance, Checks& checks) {
  checks.expect_within(name, std::abs((actual / expected) - 1), tolerance,
                       fmt::format("it is {:.10g} and should be {:.10g}", actual, expected));
}

class Dynamics {
 public:
  Dynamics(Precision precision, Trials& trials)
      : precision_(precision), frame_(trials.frame()), checks_(&trials.checks()) {}

  void check_steps() const {
    constexpr int kSteps = 3;
    const Physics physics{.dt = 0.03, .gravity = 1.7, .softening = 0.2, .damping = 0.9};
    // A small system takes all its steps in one launch.
    for (const int count : {301, 29}) {
      const auto simulation = start(make_bodies(Model::kCollision, count, frame_.seed), physics);
      std::vector<Body> expected = simulation->bodies();
      for (int step = 0; step < kSteps; ++step) expected = reference_step(expected, physics);
      simulation->advance(kSteps);
      compare_states(count > kMaxInSmallSystem ? "three steps" : "three steps of a small system", simulation->bodies(),
                     expected, 64 * rounding_of(precision_), *checks_);
    }
  }

  void check_parts() const {
    const Physics physics;
    const auto simulation = start(make_bodies(Model::kPlummer, 2311, frame_.seed), physics);
    while (simulation->advance(1, 0).steps == 0) {
    }
    check_forces(*simulation, frame_.kernel, precision_, physics, *checks_);
  }

  /// With theta 0 no cell is approximated, so the tree computes the direct sum in a different order.
  void check_open_tree() const {
    const Physics physics{.solver = Solver::kTree, .theta = 0};
    const auto simulation = start(make_bodies(Model::kDisc, 1100, frame_.seed), physics);
    simulation->advance(0);
    check_forces(*simulation, frame_.kernel, precision_, {}, *checks_, "forces of a tree that is all opened");
  }

  void check_tree_in_parts() const {
    const Physics physics{.solver = Solver::kTree};
    const auto simulation = start(make_bodies(Model::kPlummer, 2311, frame_.seed), physics);
    simulation->measure_energy_every(1);
    while (simulation->advance(1, 0).steps == 0) {
    }
    check_forces(*simulation, frame_.kernel, precision_, physics, *checks_, "forces of a tree in parts",
                 Strictness::kPlainRatio);
    const double energy = simulation->take_energies().back();
    check_energy("energy from the tree", energy, reference_energy(simulation->bodies(), physics), 2e-4, *checks_);
  }

  void check_odd_systems() const {
    constexpr int kCount = 333;
    using Change = void (*)(Body&, int);
    const std::array<std::pair<const char*, Change>, 4> systems{{
        {"most without mass", [](Body& body, int i) { body.mass *= i % 7 == 0; }},
        {"most at one point",
         [](Body& body, int i) { body.position = i % 4 == 0 ? body.position : Vec3d{0.25, 0, -1}; }},
        {"all on a line", [](Body& body, int) { body.position = {0, body.position.y, 0}; }},
        {"a far outlier", [](Body& body, int i) { body.position = body.position * (i == 5 ? 1e9 : 1); }},
    }};
    for (const auto& [name, change] : systems) {
      std::vector<Body> bodies = make_bodies(Model::kPlummer, kCount, frame_.seed);
      for (int i = 0; i < kCount; ++i) change(bodies[i], i);
      for (const Solver solver : {Solver::kDirect, Solver::kTree}) {
        const Physics physics{.solver = solver};
        const std::string full_name = std::string(name) + (solver == Solver::kTree ? ", tree" : ", direct");
        const auto simulation = start(bodies, physics);
        simulation->advance(0);
        check_forces(*simulation, frame_.kernel, precision_, physics, *checks_, full_name);
        checks_->compare(full_name + ", energy",
                         {simulation->take_energies(), {reference_energy(simulation->bodies(), physics)}},
                         solver == Solver::kTree ? 1e-3 : 256 * rounding_of(precision_));
      }
    }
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
    checks_->expect_within(
        "momentum", length(momentum), 16 * rounding_of(precision_),
        fmt::format("it is ({:.3g}, {:.3g}, {:.3g}) and should be 0", momentum.x, momentum.y, momentum.z));
    check_energy("energy", after, before, kEnergyTolerance, *checks_);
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

void check_forces(const Simulation& simulation, Kernel kernel, Precision precision, const Physics& physics,
                  Checks& checks, const std::string& name, Strictness strictness) {
  const std::vector<Vec3d> accelerations = simulation.accelerations();
  if (accelerations.empty()) {
    checks.skip(name + ", since their first sum has not ended yet");
    return;
  }
  const std::vector<Body> bodies = simulation.bodies();
  const std::size_t fewest = strictness == Strictness::kPlainRatio ? kMinForPercentile : 1;
  const std::vector<std::size_t> picked =
      checks.pick(bodies.size(), std::max(kMaxCheckedPairs * cpu_threads() / bodies.size(), fewest));
  std::vector<ReferenceAcceleration> expected(picked.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < picked.size(); ++i)
    expected[i] = reference_acceleration(bodies, physics.softening, picked[i]);
  const auto terms = static_cast<double>(bodies.size());
  const double rounding = rounding_in_runs(terms, precision);
  const double min_scale = simulation.smallest_acceleration() / rounding;

  if (physics.solver == Solver::kDirect) {
    Comparison comparison{.shape = {bodies.size(), 3}, .elements = picked};
    for (std::size_t i = 0; i < picked.size(); ++i) {
      const double scale = std::max(expected[i].gross, min_scale);
      add_vector(comparison, accelerations[picked[i]] / scale, expected[i].acceleration / scale);
    }
    checks.compare(name, std::move(comparison),
                   kernel == Kernel::kSimple ? rounding_in_one_run(terms, precision) : rounding);
    return;
  }
  std::vector<double> errors;
  Comparison each_body{.shape = {bodies.size(), 3}, .elements = picked};
  std::set<std::array<double, 3>> places;
  for (std::size_t i = 0; i < picked.size(); ++i) {
    const double gross_scale = std::max(expected[i].gross, min_scale);
    add_vector(each_body, accelerations[picked[i]] / gross_scale, expected[i].acceleration / gross_scale);
    // Bodies at the same point have the same error. Only one is counted, or they would determine the median.
    const Vec3d at = bodies[picked[i]].position;
    if (!places.insert({at.x, at.y, at.z}).second) continue;
    const auto [acceleration, gross] = expected[i];
    const double scale = std::max(
        {length(acceleration), strictness == Strictness::kPlainRatio ? 0 : kMinNetFraction * gross, min_scale});
    const double error = length(accelerations[picked[i]] - acceleration) / scale;
    errors.push_back(std::isnan(error) ? INFINITY : error);
  }
  // The bounds are those of the default theta on a Plummer sphere; a lumpy system, or a small one, is less even.
  const double ratio = physics.theta / Physics().theta;
  const double looseness = (strictness == Strictness::kPlainRatio ? 1 : 3) * std::pow(ratio, ratio > 1 ? 5 : 2);
  // A tree traversal also accumulates its sum in one run, which gets long as theta nears 0.
  const double worst_rounding =
      std::max(rounding, rounding_in_one_run(cost_of_sum(static_cast<int>(bodies.size()), physics) / terms, precision));
  for (const auto& [part, fraction, allowed, unavoidable] :
       {std::tuple{"median", 0.5, 1e-3, rounding}, {"99th percentile", 0.99, 1e-2, worst_rounding}}) {
    const double floor = strictness == Strictness::kPlainRatio ? 0 : unavoidable / kMinNetFraction;
    checks.expect_within(name + ", " + part + " error", quantile(errors, fraction),
                         std::max(allowed * looseness, floor));
  }
  // The tree replaces a distant cell's bodies with the first terms of a series (the multipole expansion). The first
  // term left out, the octupole, is about theta cubed times the acceleration that the whole cell gives. So no body's
  // error may exceed a fixed multiple of theta cubed, as a fraction of the summed magnitudes of the forces on it.
  constexpr double kOctupoleFactor = 0.08;  // three times the most that the built-in systems reach
  checks.compare(name + ", each body's", std::move(each_body),
                 (kOctupoleFactor * std::pow(physics.theta, 3)) + worst_rounding);
}

double quantile(std::vector<double> values, double fraction) {
  const auto nth = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

void check_points(const Simulation& simulation, const Look& look, const std::optional<HalfView>& half,
                  const std::vector<Vec4f>& points, Checks& checks) {
  constexpr std::size_t kMaxCheckedPoints = 100'000;
  constexpr double kShearRounding = 1e-5;  // a GPU rounds a * b + c once, where a CPU may round twice
  const std::vector<Body> bodies = simulation.bodies();
  constexpr double kColorRounding = 16 * 0x1p-24;  // of about a dozen operations in fp32
  Comparison comparison{.shape = {bodies.size(), 3}};
  Comparison colors;
  for (const std::size_t i : checks.pick(bodies.size(), kMaxCheckedPoints)) {
    const Vec4f point = points.at(i);
    Vec3f expected = (bodies[i].position * look.scale).as<float>() + look.shift;
    double scale = 1;
    if (half) {
      expected = half->moved(expected);
      scale = length(expected.as<double>()) + length(half->eye.as<double>()) + length(look.shift.as<double>());
      const float depth = half->depth_of(expected);
      // At a depth very near 0, rounding decides which side the point is on, so either result is accepted.
      if (std::abs(depth) < kShearRounding * scale ? point.xyz() == half->eye : depth < 0) expected = half->eye;
    }
    comparison.begin_element(i);
    add_vector(comparison, point.xyz().as<double>() / scale, expected.as<double>() / scale);
    // By speed, the color's index is v⁴ / (v⁴ + m⁴), so that the middle speed m gets one half.
    const double fourth_power = std::pow(length(bodies[i].velocity) / look.middle_speed, 4);
    colors.begin_element(i);
    colors.add(point.w, look.coloring == Coloring::kSpeed ? 1 / (1 + (1 / fourth_power)) : bodies[i].origin);
  }
  checks.compare("the points' colors", std::move(colors), kColorRounding);
  checks.compare("points", std::move(comparison), half ? kShearRounding : 0);
}

void check_dynamics(Precision precision, Trials& trials) {
  const Dynamics dynamics(precision, trials);
  dynamics.check_steps();
  dynamics.check_parts();
  dynamics.check_open_tree();
  dynamics.check_tree_in_parts();
  dynamics.check_odd_systems();
  dynamics.check_kepler_orbit();
  dynamics.check_conservation();
}

void run_trials(Trials& trials) {
  constexpr std::array kCounts{1, 2, 33, 513, 1543};  // one for each model
  for (const Precision precision : {Precision::kFp32, Precision::kFp64}) {
    const std::string name = kPrecisionNames.at(static_cast<int>(precision));
    for (const char* solver : {"direct", "tree"}) {
      for (std::size_t i = 0; i < kCounts.size(); ++i) {
        const std::string count = std::to_string(kCounts.at(i));
        trials.run(fmt::format("{}, {}, {} bodies", name, solver, count),
                   {{"precision", name},
                    {"solver", solver},
                    {"bodies", count},
                    {"model", kSourceNames.at(i)},
                    {"cells", "on"}},
                   2);
      }
      trials.run(fmt::format("{}, {}, no softening", name, solver),
                 {{"precision", name}, {"solver", solver}, {"bodies", "257"}, {"softening", "0"}});
    }
    trials.run(name + " beside its twin", {{"precision", name}, {"bodies", "97"}, {"compare", "on"}, {"steps", "9"}},
               2);
    trials.name_checks(name);
    check_dynamics(precision, trials);
  }
}

}  // namespace kernelscope::nbody
