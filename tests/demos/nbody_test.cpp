#include <gmock/gmock.h>

#include "tests/support/devices.h"

namespace kernelscope {
namespace {

using NBody = OnEachDevice;

constexpr Size kView{8, 8};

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
  runner->step(kView, 0);
  const std::vector<double> in_fp32 = state_of(*runner);
  const double time = readout(*runner, "time");

  runner->parameters().set({"precision", "fp64"});
  runner->step(kView, 0, /*paused=*/true);
  EXPECT_EQ(state_of(*runner), in_fp32);
  runner->step(kView, 0);
  const std::vector<double> in_fp64 = state_of(*runner);
  EXPECT_TRUE(std::ranges::any_of(in_fp64, [](double value) { return static_cast<float>(value) != value; }));
  EXPECT_TRUE(is_verified(*runner));

  runner->parameters().set({"precision", "fp32"});
  runner->step(kView, 0, /*paused=*/true);
  EXPECT_THAT(state_of(*runner), testing::Pointwise(testing::DoubleNear(1e-6), in_fp64));
  EXPECT_DOUBLE_EQ(readout(*runner, "time"), 2 * time);
}

TEST_P(NBody, NoBodyIsAddedAndTheForcesHoldAtAnyCount) {
  for (const int count : {1, 31, 32, 255, 256, 257, 769, 2053}) {
    for (const char* precision : {"fp32", "fp64"}) {
      const auto runner =
          start({.demo = "nbody", .settings = {{"bodies", std::to_string(count)}, {"precision", precision}}});
      runner->step(kView, 0);
      EXPECT_EQ(state_of(*runner).size(), 7 * count);
      EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement)) << count << " in " << precision;
    }
  }
}

TEST_P(NBody, AStepSpreadOverFramesEndsAsAWholeOneDoes) {
  const kernelscope::Setup setup{.demo = "nbody", .settings = {{"bodies", "5000"}, {"precision", "fp64"}}};
  const auto whole = start(setup);
  whole->step(kView, 0);
  const auto sliced = start(setup);
  for (int frame = 0; frame < 10'000 && (frame == 0 || readout(*sliced, "time") == 0); ++frame) {
    sliced->pace();  // which leaves only the smallest slice
    sliced->step(kView, 0);
  }
  EXPECT_THAT(state_of(*sliced), testing::Pointwise(testing::DoubleNear(1e-12), state_of(*whole)));
}

TEST_P(NBody, FlopsAreCountedByPrecision) {
  for (const auto& [precision, flops] : {std::pair{"fp32", 20}, std::pair{"fp64", 30}}) {
    const auto runner = start({.demo = "nbody", .settings = {{"bodies", "10"}, {"precision", precision}}});
    runner->step(kView, 0);
    EXPECT_EQ(runner->work().amount, 100);
    EXPECT_EQ(readout(*runner, "gflops", 1e9), flops);
  }
}

ON_EACH_DEVICE(NBody);

}  // namespace
}  // namespace kernelscope
