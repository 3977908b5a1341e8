#include <gmock/gmock.h>

#include <numbers>

#include "app/demos/nbody/checks.h"
#include "app/io/table/body_file.h"
#include "kernels/nbody/models.h"
#include "kernels/nbody/reference.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope::nbody {
namespace {

using testing::HasSubstr;

class Gravity : public OnEachDevice {
 protected:
  static std::unique_ptr<Simulation> simulate(std::span<const Body> bodies, const Physics& physics,
                                              Precision precision = Precision::kFp32, Kernel kernel = Kernel::kTuned) {
    std::unique_ptr<Simulation> simulation = Simulation::make(device(), precision, bodies);
    simulation->configure(kernel, physics);
    simulation->advance(0);
    return simulation;
  }
};

/// The radius that holds `share` of the bodies, and likewise their height.
std::pair<double, double> size_of(const std::vector<Body>& bodies, double share) {
  std::vector<double> radii;
  std::vector<double> heights;
  for (const Body& body : bodies) {
    radii.push_back(length(body.position));
    heights.push_back(std::abs(body.position.y));
  }
  return {quantile(radii, share), quantile(heights, share)};
}

TEST_P(Gravity, BothWalksTakeTheSameCells) {
  const std::vector<Body> bodies = make_bodies(Model::kCollision, 5003, 1);
  const Physics physics{.solver = Solver::kTree};
  const auto tuned = simulate(bodies, physics, Precision::kFp64);
  const auto simple = simulate(bodies, physics, Precision::kFp64, Kernel::kSimple);
  const std::vector<Vec3d> got = tuned->accelerations();
  const std::vector<Vec3d> wanted = simple->accelerations();
  for (std::size_t i = 0; i < bodies.size(); ++i) ASSERT_LT(length(got[i] - wanted[i]), 1e-12) << i;
  EXPECT_EQ(tuned->interactions_per_body(), simple->interactions_per_body());
}

TEST_P(Gravity, TheWorkForABodyHardlyGrowsWhateverTheShape) {
  constexpr int kCount = 50'000;
  const Physics physics{.solver = Solver::kTree};
  std::vector<Body> bodies = make_bodies(Model::kPlummer, kCount, 1);
  const double usual = simulate(bodies, physics)->interactions_per_body();
  EXPECT_LT(usual, 3000);
  bodies[0].position = {1e15, -1e12, 0};
  EXPECT_LT(simulate(bodies, physics)->interactions_per_body(), 1.1 * usual);
  for (Body& body : bodies) body.position = {body.position.y, 2 * body.position.y, 0};
  EXPECT_LT(simulate(bodies, physics)->interactions_per_body(), usual);
  for (Body& body : bodies) body.position = {1, 2, 3};
  EXPECT_LT(simulate(bodies, physics)->interactions_per_body(), usual);
}

TEST_P(Gravity, TheForceErrorIsMeasuredAndFallsWithTheta) {
  const std::vector<Body> bodies = make_bodies(Model::kPlummer, 20'000, 1);
  const auto median_at = [&](double theta) {
    const auto simulation =
        simulate(bodies, {.softening = 0, .solver = Solver::kTree, .theta = theta}, Precision::kFp64);
    Checks checks(Checks::Coverage::kSample);
    check_forces(*simulation, Kernel::kTuned, Precision::kFp64, {.softening = 0, .solver = Solver::kTree}, checks, "",
                 Strictness::kPlainRatio);
    EXPECT_TRUE(checks.all_passed());
    const double median = quantile(simulation->force_errors(1000, 1), 0.5);
    EXPECT_NEAR(median / checks.results().front().error, 1, 0.15);
    return median;
  };
  EXPECT_GT(median_at(Physics().theta) / median_at(Physics().theta / 2), 8);  // a monopole's would fall only fourfold
}

TEST_P(Gravity, UnitsDoNotMatterEvenInFp32) {
  for (const auto& [length_unit, mass_unit] : {std::pair{3e19, 2e41}, {1e-15, 1e-27}}) {
    std::vector<Body> bodies = make_bodies(Model::kPlummer, 300, 1);
    for (Body& body : bodies) body = {body.mass * mass_unit, body.position * length_unit, {}};
    for (const Solver solver : {Solver::kDirect, Solver::kTree}) {
      const Physics physics{.gravity = 6.674e-11, .softening = 0, .solver = solver};
      Checks checks(Checks::Coverage::kEveryElement);
      check_forces(*simulate(bodies, physics), Kernel::kTuned, Precision::kFp32, physics, checks);
      EXPECT_TRUE(checks.all_passed());
    }
  }
}

TEST_P(Gravity, AFarGalaxyPassesVerifyThoughEachOfItsBodiesAddsOnlyLastBits) {
  for (const auto& [kernel, solver, count] : {std::tuple{Kernel::kSimple, Solver::kDirect, 4096},
                                              {Kernel::kTuned, Solver::kDirect, 4096},
                                              {Kernel::kTuned, Solver::kTree, 32'768}}) {
    const Physics physics{.softening = 0, .solver = solver, .theta = 0};
    const auto simulation = simulate(make_bodies(Model::kCollision, count, 4), physics, Precision::kFp32, kernel);
    Checks checks(count > 4096 ? Checks::Coverage::kSample : Checks::Coverage::kEveryElement);
    check_forces(*simulation, kernel, Precision::kFp32, physics, checks);
    ASSERT_FALSE(checks.results().empty());
    for (const Check& check : checks.results()) EXPECT_LE(check.error, check.tolerance) << check.name << ", " << count;
  }
}

TEST_P(Gravity, VerifyNoticesASlightlyWrongSofteningInEitherKernel) {
  const std::vector<Body> bodies = make_bodies(Model::kCollision, 4096, 1);
  for (const Kernel kernel : {Kernel::kSimple, Kernel::kTuned}) {
    Checks checks(Checks::Coverage::kEveryElement);
    check_forces(*simulate(bodies, {.softening = 0.05}, Precision::kFp32, kernel), kernel, Precision::kFp32,
                 {.softening = 0.0501}, checks);
    EXPECT_FALSE(checks.all_passed());
  }
}

TEST_P(Gravity, TroubleNamesItsBody) {
  for (const auto& [count, solver] : {std::pair{9, Solver::kDirect}, {300, Solver::kDirect}, {300, Solver::kTree}}) {
    std::vector<Body> bodies = make_bodies(Model::kPlummer, count, 1);
    const auto after = [&](int steps, const Physics& physics) {
      return [&, steps, physics] {
        const auto simulation = simulate(bodies, physics);
        simulation->advance(steps);
        simulation->require_sound();
      };
    };
    bodies[2] = {1, {-1, 0, 0}, {1, 0, 0}};
    bodies[7] = {0, {1, -0.0, 0}, {-1, 0, 0}};
    const Physics drifting{.dt = 0.25, .gravity = 0, .softening = 0, .solver = solver};
    after(3, drifting)();
    EXPECT_THAT(after(9, drifting), refuses_with("bodies 3 and 8 are at the same place"));
    bodies[2].mass = 0;
    after(9, drifting)();
    bodies[4].velocity.y = 1e30;
    EXPECT_THAT(
        after(5, {.dt = 1e10, .solver = solver}),
        testing::ThrowsMessage<std::runtime_error>(HasSubstr("position of body 5 is not finite in fp32 at step 1")));
  }
}

TEST_P(Gravity, APlummerSphereStaysInVirialEquilibrium) {
  const Physics physics{.softening = 0.03, .solver = Solver::kTree};
  const auto simulation = simulate(make_bodies(Model::kPlummer, 2000, 1), physics);
  const double first_radius = size_of(simulation->bodies(), 0.5).first;
  for (int crossing = 0; crossing < 4; ++crossing) {
    simulation->advance(140);
    const std::vector<Body> bodies = simulation->bodies();
    const double kinetic = reference_energy(bodies, {.gravity = 0});
    EXPECT_NEAR(2 * kinetic / (kinetic - reference_energy(bodies, physics)), 1, 0.06);
    EXPECT_NEAR(size_of(bodies, 0.5).first / first_radius, 1, 0.1);
  }
}

TEST_P(Gravity, TheDiscKeepsItsShapeForFourTurns) {
  // The orbits are chaotic. So few bodies spread by about 5%, with the direct sum too, give or take 3% from one seed or
  // one rounding to the next. The mean of four runs halves that scatter.
  constexpr int kSeeds = 4;
  double growth = 0;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const auto simulation = simulate(make_bodies(Model::kDisc, 3000, seed), {.solver = Solver::kTree});
    const double radius = size_of(simulation->bodies(), 0.6).first;
    const double turn = 2 * std::numbers::pi * std::pow(radius, 1.5);
    simulation->advance(static_cast<int>(4 * turn / Physics().dt));
    const auto [later_radius, height] = size_of(simulation->bodies(), 0.6);
    growth += later_radius / radius / kSeeds;
    EXPECT_LT(height, 0.15 * radius) << seed;
  }
  EXPECT_NEAR(growth, 1, 0.1);
}

TEST_P(Gravity, TheOuterPlanetsKeepTheirEnergyAndJupiterItsYear) {
  const std::filesystem::path path = KERNELSCOPE_TEST_DATA "/bodies/outer_solar_system.txt";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "needs " << path;
  const Physics physics{.dt = 1, .gravity = 2.95912208286e-4, .softening = 0};
  const auto simulation = simulate(read_bodies(path).bodies, physics, Precision::kFp64);
  const double energy = reference_energy(simulation->bodies(), physics);
  const auto to_jupiter = [&] {
    return normalize(simulation->bodies()[1].position - simulation->bodies()[0].position);
  };
  double angle = 0;
  for (int days = 0; days < 200'000; days += 500) {
    const Vec3d before = to_jupiter();
    simulation->advance(500);
    angle += std::acos(dot(before, to_jupiter()));
    ASSERT_NEAR(reference_energy(simulation->bodies(), physics) / energy, 1, 1e-7);
  }
  EXPECT_NEAR(200'000 / 365.25 / (angle / (2 * std::numbers::pi)), 11.86, 0.005);
}

ON_EACH_DEVICE(Gravity);

}  // namespace
}  // namespace kernelscope::nbody
