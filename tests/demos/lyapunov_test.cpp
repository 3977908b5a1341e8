#include <gmock/gmock.h>

#include <cmath>

#include "app/demos/volumes/lyapunov_checks.h"
#include "kernels/volume/shading.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope::lyapunov {
namespace {

using Lyapunov = OnEachDevice;

constexpr Size kView{24, 16};

std::string spelled(std::string_view text) {
  const Sequence sequence = parse_sequence(text);
  std::string letters;
  for (int place = 0; place < sequence.length; ++place) letters += static_cast<char>('A' + sequence.letters.at(place));
  return letters;
}

std::vector<float> exponents_of(Runner& runner) {
  return std::get<Array>(runner.demo().results(runner.canvas(), ".npy")).values;
}

TEST(Sequence, ADigitRepeatsAndABadCharacterIsNamed) {
  EXPECT_EQ(spelled("bC2a0D11"), "BCCCADDD");
  EXPECT_THAT([] { spelled("ABxA"); }, refuses_with("'x' as character 3"));
  EXPECT_THAT([] { spelled("Aé"); }, refuses_with("'é'"));
  EXPECT_THAT([] { spelled("3A"); }, refuses_with("'3' as character 1"));
  EXPECT_THAT([] { spelled(""); }, refuses_with("empty"));
  EXPECT_EQ(spelled(std::string(kMaxSequenceLength, 'B')).size(), kMaxSequenceLength);
  EXPECT_THAT([] { spelled("A" + std::string(29, '9')); }, refuses_with("limit"));
}

TEST_P(Lyapunov, OneRateHasItsClosedForm) {
  // Rates 0, 0.5, ... 3.5. Below 1 the orbit dies and the slope is r; up to 3 it rests where the slope is 2 - r.
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    for (const auto& [letter, hop] : {std::pair{"A", 1}, {"B", 8}, {"C", 64}}) {
      const auto runner = start({.demo = "lyapunov", .settings = {{"resolution", "8"}, {"sequence", letter}}});
      runner->set_kernel(kernel);
      runner->step(kView, 0);
      const std::vector<float> exponents = exponents_of(*runner);
      for (const int half_rate : {0, 4}) EXPECT_EQ(exponents.at(static_cast<std::size_t>(half_rate) * hop), -INFINITY);
      for (const int half_rate : {1, 3, 5})
        EXPECT_NEAR(exponents.at(static_cast<std::size_t>(half_rate) * hop), std::log(0.5), 1e-4);
    }
  }
}

TEST_P(Lyapunov, AnOrbitComesBackFromNearlyNothing) {
  const Orbit orbit{parse_sequence("A9A9A9B9B9B9B9B9B9B9B9B9"), 18, 1008, 0};
  const RateGrid grid{all_axes(1), {0.125, 2.125, 0}, {}};
  Buffer<float> exponent(device(), 1);
  LaunchSizer sizer;
  compute_rows(device(), Kernel::kTuned, orbit, grid, 0, exponent.span(), sizer);
  EXPECT_NEAR(exponent.download()[0], reference_exponent(orbit, grid.first), 0.01);
}

TEST_P(Lyapunov, WorkSpreadOverFramesEndsAsAWholeStepDoes) {
  const kernelscope::Setup setup{.demo = "lyapunov", .settings = {{"resolution", "7"}}};
  const auto whole = start(setup);
  whole->step(kView, 0);
  const auto sliced = start(setup);
  for (int row = 0; row < 49; ++row) {
    sliced->pace();  // which leaves only the smallest slice
    sliced->step(kView, 0);
    EXPECT_EQ(std::isnan(exponents_of(*sliced).back()), row < 48);
  }
  EXPECT_EQ(exponents_of(*sliced), exponents_of(*whole));
  EXPECT_TRUE(is_verified(*sliced));
}

TEST_P(Lyapunov, AnEditStartsAgainAndABadOneChangesNothing) {
  const auto runner = start({.demo = "lyapunov", .settings = {{"resolution", "9"}}});
  for (const Setting& edit : {Setting{"sequence", "ABD"}, {"d", "3.1"}, {"range", "2,3.5"}}) {
    runner->step(kView, 0);
    const std::vector<float> before = exponents_of(*runner);
    runner->parameters().set(edit);
    runner->step(kView, 0);
    EXPECT_NE(exponents_of(*runner), before);
    EXPECT_TRUE(is_verified(*runner));
  }
  EXPECT_THAT([&] { runner->parameters().set({"sequence", "AZ"}); }, refuses_with("'Z'"));
  EXPECT_THAT([&] { runner->parameters().set({"range", "3,2"}); }, refuses_with("the lower first"));
  EXPECT_THAT(runner->setup().settings, testing::IsSupersetOf({Setting{"sequence", "ABD"}, Setting{"range", "2,3.5"}}));
}

TEST_P(Lyapunov, AWindowsCoarsePictureSharpensToTheHeadlessOne) {
  constexpr Size kLarge{333, 211};
  const kernelscope::Setup setup{.demo = "lyapunov", .settings = {{"resolution", "6"}}};
  const auto whole = start(setup);
  whole->step(kLarge, 0);
  const auto paced = start(setup);
  paced->canvas().poison_new_layers();
  paced->pace();
  paced->step(kLarge, 0);
  EXPECT_TRUE(is_verified(*paced));
  for (int frame = 0; frame < 36 + kLarge.height; ++frame) paced->step(kLarge, 0);
  EXPECT_TRUE(paced->canvas().read<Rgba8>(LayerKind::kImage) == whole->canvas().read<Rgba8>(LayerKind::kImage));
}

TEST_P(Lyapunov, EnlargingBlendsBetweenPixelCenters) {
  const std::vector<Rgba8> corners{{0, 0, 0, 255}, {200, 0, 0, 255}, {0, 100, 0, 255}, {200, 100, 0, 255}};
  const Image<Rgba8> small(device(), {2, 2}, corners);
  Image<Rgba8> large(device(), {4, 4});
  Buffer<Rgba8> scratch;
  enlarge(device(), small.read_only(), large.view(), scratch);
  EXPECT_EQ(large.download()[0], corners[0]);
  EXPECT_EQ(large.download()[6], (Rgba8{150, 25, 0, 255}));
  EXPECT_EQ(large.download()[15], corners[3]);
}

TEST(LyapunovCheck, CatchesNanAShiftAndTheWrongSequence) {
  const Orbit orbit{parse_sequence("BCABA"), 18, 200, 2.1};
  const RateGrid grid{all_axes(12), {}, all_axes(1.0 / 3)};
  const auto passes = [&](const char* sequence, const std::function<void(std::span<float>)>& harm) {
    Buffer<float> exponents(Device::cpu(), count_of(grid.extent));
    LaunchSizer sizer;
    compute_rows(Device::cpu(), Kernel::kTuned, {parse_sequence(sequence), 18, 200, 2.1}, grid, 0, exponents.span(),
                 sizer);
    harm(exponents.span());
    Checks checks(Checks::Coverage::kEveryElement);
    check_exponents(orbit, grid, Strictness::kSkipIllConditioned, exponents, grid.rows(), checks);
    return checks.all_passed();
  };
  EXPECT_TRUE(passes("BCABA", [](std::span<float> /*values*/) {}));
  EXPECT_FALSE(passes("BCAAB", [](std::span<float> /*values*/) {}));
  EXPECT_FALSE(passes("BCABA", [](std::span<float> values) { values.back() = NAN; }));
  EXPECT_FALSE(passes(
      "BCABA", [](std::span<float> values) { std::ranges::for_each(values, [](float& value) { value += 0.02F; }); }));
  // Errors of either sign, in the chaotic voxels alone, have no mean.
  EXPECT_FALSE(passes("BCABA", [](std::span<float> values) {
    float sign = 1;
    for (float& value : values) value += value > -0.08F ? 0.5F * (sign = -sign) : 0;
  }));
}

ON_EACH_DEVICE(Lyapunov);

}  // namespace
}  // namespace kernelscope::lyapunov
