#include <gmock/gmock.h>

#include "kernels/nbody/simulation.h"
#include "tests/support/devices.h"

namespace kernelscope {
namespace {

using NBody = OnEachDevice;

constexpr Size kNbodyView{8, 8};

std::vector<double> state_of(Runner& runner) {
  return std::get<Table>(runner.demo().results(runner.canvas(), ".csv")).cells;
}

double readout(Runner& runner, const std::string& key, double rate = 1) {
  const Readouts readouts = runner.report(rate);
  const auto found = std::ranges::find(readouts, key, &Readout::key);
  return found == readouts.end() ? NAN : std::get<double>(found->value);
}

TEST_P(NBody, SwitchingPrecisionKeepsTheState) {
  const auto runner = start({.demo = "nbody", .settings = {{"bodies", "301"}, {"steps", "20"}}});
  runner->step(kNbodyView, 0);
  const std::vector<double> in_fp32 = state_of(*runner);
  const double time = readout(*runner, "time");

  runner->parameters().set({"precision", "fp64"});
  runner->step(kNbodyView, 0, /*paused=*/true);
  EXPECT_EQ(state_of(*runner), in_fp32);
  runner->step(kNbodyView, 0);
  const std::vector<double> in_fp64 = state_of(*runner);
  EXPECT_TRUE(std::ranges::any_of(in_fp64, [](double value) { return static_cast<float>(value) != value; }));
  EXPECT_TRUE(is_verified(*runner));

  runner->parameters().set({"precision", "fp32"});
  runner->step(kNbodyView, 0, /*paused=*/true);
  EXPECT_THAT(state_of(*runner), testing::Pointwise(testing::DoubleNear(1e-6), in_fp64));
  EXPECT_DOUBLE_EQ(readout(*runner, "time"), 2 * time);
}

TEST_P(NBody, NoBodyIsAddedAndTheForcesHoldAtAnyCount) {
  for (const int count : {1, 31, 32, 255, 256, 257, 769, 2053}) {
    for (const char* precision : {"fp32", "fp64"}) {
      const auto runner =
          start({.demo = "nbody", .settings = {{"bodies", std::to_string(count)}, {"precision", precision}}});
      runner->step(kNbodyView, 0);
      EXPECT_EQ(state_of(*runner).size(), 7 * count);
      EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement)) << count << " in " << precision;
    }
  }
}

TEST_P(NBody, AStepSpreadOverFramesEndsAsAWholeOneDoes) {
  const kernelscope::Setup setup{.demo = "nbody", .settings = {{"bodies", "5000"}, {"precision", "fp64"}}};
  const auto whole = start(setup);
  whole->step(kNbodyView, 0);
  const auto sliced = start(setup);
  for (int frame = 0; frame < 10'000 && (frame == 0 || readout(*sliced, "time") == 0); ++frame) {
    sliced->pace();  // which leaves only the smallest slice
    sliced->step(kNbodyView, 0);
  }
  EXPECT_THAT(state_of(*sliced), testing::Pointwise(testing::DoubleNear(1e-12), state_of(*whole)));
}

TEST_P(NBody, AWindowTakesFewerStepsAtOnceWhenAChangeMakesThemSlow) {
  const auto runner = start({.demo = "nbody", .settings = {{"bodies", "2"}, {"steps", "1000000"}, {"dt", "1"}}});
  runner->pace();
  runner->step(kNbodyView, 0);
  const auto steps_in_frame = [&] {
    const double before = readout(*runner, "time");
    runner->step(kNbodyView, 0);
    return readout(*runner, "time") - before;
  };
  double most = 0;
  for (int frame = 0; frame < 12; ++frame) most = std::max(most, steps_in_frame());
  EXPECT_GT(most, 1000);
  // The tree launches kernels for every step, where the direct sum of two bodies takes thousands in one launch.
  runner->parameters().set({"solver", "tree"});
  EXPECT_LT(steps_in_frame(), most / 16);
}

TEST_P(NBody, FlopsAreCountedByPrecision) {
  for (const auto& [precision, flops] : {std::pair{"fp32", 20}, std::pair{"fp64", 30}}) {
    const auto runner = start({.demo = "nbody", .settings = {{"bodies", "10"}, {"precision", precision}}});
    runner->step(kNbodyView, 0);
    EXPECT_EQ(runner->work().amount, 100);
    EXPECT_EQ(readout(*runner, "gflops", 1e9), flops);
  }
}

TEST_P(NBody, SwitchingTheSolverOrThetaKeepsTheState) {
  const auto runner = start({.demo = "nbody", .settings = {{"bodies", "900"}, {"steps", "3"}}});
  for (const Setting& setting : std::vector<Setting>{{"solver", "tree"}, {"theta", "0.3"}, {"solver", "direct"}}) {
    runner->step(kNbodyView, 0);
    const std::vector<double> before = state_of(*runner);
    runner->parameters().set(setting);
    runner->step(kNbodyView, 0, /*paused=*/true);
    EXPECT_EQ(state_of(*runner), before);
    EXPECT_TRUE(is_verified(*runner));
    EXPECT_EQ(std::isnan(readout(*runner, "force_error_median")), setting.second == "direct");
  }
}

TEST_P(NBody, TwinsPartFromOneStartAndKeepStepInAWindow) {
  const kernelscope::Setup setup{.demo = "nbody",
                                 .settings = {{"bodies", "2000"}, {"compare", "on"}, {"solver", "tree"}}};
  const auto whole = start(setup);
  whole->step(kNbodyView, 0, /*paused=*/true);
  EXPECT_EQ(readout(*whole, "parting"), 0);
  whole->step(kNbodyView, 0);
  const double after_one = readout(*whole, "parting");
  EXPECT_THAT(after_one, testing::AllOf(testing::Gt(0), testing::Lt(1e-6)));

  const auto sliced = start(setup);
  for (int frame = 0; frame < 100 && (frame == 0 || readout(*sliced, "parting") == 0); ++frame) {
    sliced->pace();
    sliced->step(kNbodyView, 0);
  }
  EXPECT_EQ(readout(*sliced, "parting"), after_one);
}

TEST_P(NBody, TwinsKeepToTheirOwnHalvesOfTheView) {
  constexpr int kCount = 100;
  // From this near, each system is wider than its half.
  const auto runner = start({.demo = "nbody",
                             .settings = {{"model", "plummer"},
                                          {"bodies", std::to_string(kCount)},
                                          {"compare", "on"},
                                          {"steps", "400"},
                                          {"eye", "0,0,2"}}});
  runner->step(kNbodyView, 0);
  EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement));

  const std::vector<Vec4f> points = runner->canvas().read<Vec4f>(LayerKind::kPoints);
  const std::vector<LineSegment> lines = runner->canvas().read<LineSegment>(LayerKind::kLines);
  ASSERT_EQ(points.size(), 2 * kCount);
  for (const auto& [system, side] : {std::pair{0UL, -1.0F}, std::pair{1UL, 1.0F}}) {
    int hidden = 0;
    for (const Vec4f& point : std::span(points).subspan(system * kCount, kCount)) {
      EXPECT_GE(point.x * side, 0);
      hidden += point.xyz() == Vec3f{0, 0, 2};
    }
    EXPECT_THAT(hidden, testing::AllOf(testing::Gt(0), testing::Lt(kCount / 2)));
    int cut = 0;
    for (const auto& [from, to] : std::span(lines).subspan(system * lines.size() / 2, lines.size() / 2)) {
      const float nearest = std::min(from.position.x * side, to.position.x * side);
      EXPECT_GT(nearest, -1e-6);
      cut += from.light.a > 0 && nearest < 1e-6;
    }
    EXPECT_GT(cut, 0);
  }
}

TEST_P(NBody, TwinsInOneStateMakeOnePictureInEachHalf) {
  constexpr int kCount = 50;
  const auto runner =
      start({.demo = "nbody", .settings = {{"bodies", std::to_string(kCount)}, {"compare", "on"}, {"eye", "9,20,14"}}});
  runner->step(kNbodyView, 0, /*paused=*/true);
  const Camera camera = runner->frame().camera;
  const auto on_screen = [&](Vec4f point, Vec3f axis) {
    const Vec3f seen = point.xyz() - camera.eye;
    return dot(seen, axis) / (dot(seen, camera.axes().forward) * camera.half_height());
  };
  const std::vector<Vec4f> points = runner->canvas().read<Vec4f>(LayerKind::kPoints);
  const auto [right, up, forward] = camera.axes();
  for (int i = 0; i < kCount; ++i) {
    // The view is square, and so 2 wide.
    EXPECT_NEAR(on_screen(points.at(kCount + i), right) - on_screen(points.at(i), right), 1, 1e-5);
    EXPECT_NEAR(on_screen(points.at(kCount + i), up), on_screen(points.at(i), up), 1e-5);
  }
}

TEST_P(NBody, ATrailFollowsItsBodyThroughAFramesSteps) {
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    const auto runner = start({.demo = "nbody", .settings = {{"bodies", "3"}, {"steps", "40"}}});
    runner->set_kernel(kernel);
    runner->step(kNbodyView, 0, /*paused=*/true);
    const Vec3f first = runner->canvas().read<Vec4f>(LayerKind::kPoints)[1].xyz();
    runner->step(kNbodyView, 0);
    const std::vector<LineSegment> lines = runner->canvas().read<LineSegment>(LayerKind::kLines);
    EXPECT_EQ(lines.at(nbody::kTrailLength).to.position, runner->canvas().read<Vec4f>(LayerKind::kPoints)[1].xyz());
    EXPECT_EQ(lines.at(nbody::kTrailLength + 4).from.position, first);
    EXPECT_EQ(lines.at(nbody::kTrailLength + 4).to.position, lines.at(nbody::kTrailLength + 3).from.position);
    EXPECT_EQ(lines.at(nbody::kTrailLength + 5).from.light.a, 0);
  }
}

ON_EACH_DEVICE(NBody);

}  // namespace
}  // namespace kernelscope
