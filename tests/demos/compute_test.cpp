// What the compute demos' autotests leave out: larger work, rare cases, pacing, and that their checks can fail.
#include <gmock/gmock.h>

#include "app/demos/compute/align_checks.h"
#include "app/demos/compute/align_inputs.h"
#include "app/demos/compute/nonce_checks.h"
#include "app/demos/compute/ode_checks.h"
#include "app/demos/compute/reduce_checks.h"
#include "app/demos/compute/reduce_input.h"
#include "app/demos/compute/sort_keys.h"
#include "app/io/npy.h"
#include "app/io/table/csv.h"
#include "kernels/align/reference.h"
#include "tests/support/devices.h"

namespace kernelscope {
namespace {

using Compute = OnEachDevice;

constexpr Size kView{96, 64};
constexpr std::array kKernels{Kernel::kTuned, Kernel::kSimple};

template <typename Check>
bool passes(const Check& check) {
  Checks checks(Checks::Coverage::kEveryElement);
  check(checks);
  return checks.all_passed();
}

/// All that does not depend on the clock.
std::string answer_of(Runner& runner) {
  std::string answer;
  for (const Readout& readout : runner.report(0)) {
    if (const auto* whole = std::get_if<std::int64_t>(&readout.value)) answer += std::to_string(*whole) + " ";
  }
  const Data data = runner.demo().results(runner.canvas(), "");
  if (const auto* table = std::get_if<Table>(&data)) answer += encode_csv(*table);
  if (const auto* array = std::get_if<TypedArray>(&data)) answer += array->bytes;
  if (const auto* text = std::get_if<Encoded>(&data)) answer += text->bytes;
  return answer;
}

TEST_P(Compute, AWindowGoesInSmallStepsThatVerifyAndEndAsHeadless) {
  for (const kernelscope::Setup& setup :
       std::vector<kernelscope::Setup>{{"ode", {{"count", "700"}, {"duration", "0.05"}}},
                                       {"ode", {{"count", "300"}, {"solver", "bs23"}, {"duration", "1"}}},
                                       {"align", {{"length", "1500"}}},
                                       {"nonce", {{"count", "50000"}}},
                                       {"sort", {{"count", "20000"}}},
                                       {"reduce", {{"count", "20000"}, {"op", "sum"}}}}) {
    SCOPED_TRACE(setup.demo);
    const auto headless = start(setup);
    headless->set_seen(false);
    for (int frame = headless->length().value_or(0); frame > 0; --frame) headless->step(kView, 0);

    const auto window = start(setup);
    window->pace();
    const auto percent = [&] { return std::get<double>(window->report(0).front().value); };
    window->step(kView, 0);
    window->step(kView, 100, true);
    EXPECT_EQ(percent(), 0);
    int frames = 0;
    for (; percent() < 100; ++frames) {
      window->step(kView, 100 + (0.25 * (frames + 1)));
      if (frames == 14) {
        EXPECT_TRUE(is_verified(*window));
      }
      ASSERT_LT(frames, 5000);
    }
    EXPECT_GE(frames, 20);
    EXPECT_EQ(answer_of(*window), answer_of(*headless));
  }
}

TEST_P(Compute, AJobStartsAgainForItsOwnSettingsAndTheKernelOnly) {
  const auto runner = start({"ode", {{"count", "70"}, {"duration", "0.05"}, {"pace", "0"}}});
  const auto percent_after_step = [&](bool is_paused) {
    runner->step(kView, 0, is_paused);
    return std::get<double>(runner->report(0).front().value);
  };
  EXPECT_EQ(percent_after_step(false), 100);
  for (const Setting& setting : {Setting{"view", "phase"}, {"trails", "3"}, {"fov", "50"}}) {
    runner->parameters().set(setting);
    EXPECT_EQ(percent_after_step(true), 100) << setting.first;
  }
  runner->parameters().set({"count", "71"});
  EXPECT_EQ(percent_after_step(true), 0);
  EXPECT_EQ(percent_after_step(false), 100);
  runner->set_kernel(Kernel::kSimple);
  EXPECT_EQ(percent_after_step(true), 0);
}

TEST_P(Compute, HashesThatShareTheirTopWordAreToldApart) {
  const nonce::Header header = nonce::parse_header(nonce::kFirstBlock);
  for (const auto& [first, last] : {std::pair{972723321U, 972723322U},
                                    {146536782U, 146536840U},
                                    {500417215U, 500417261U},
                                    {840641710U, 840705232U}}) {
    const nonce::Hash early = nonce::reference_hash(header, first);
    const nonce::Hash late = nonce::reference_hash(header, last);
    ASSERT_TRUE(std::equal(early.begin(), early.begin() + 4, late.begin()));
    for (const Kernel kernel : kKernels) {
      nonce::Search search(device(), header, first, last - first + 1);
      search.advance(kernel, search.count());
      EXPECT_EQ(search.lowest().value_or(nonce::Found{}).nonce, early < late ? first : last);
    }
  }
}

TEST(Nonce, TheTargetIsMetExactlyUpToItself) {
  const nonce::Header header = nonce::parse_header(nonce::kFirstBlock);
  nonce::Hash hash{0, 0, 0, 0, 0xFF, 0xFF};
  EXPECT_TRUE(header.is_met_by(hash));
  hash.back() = 1;
  EXPECT_FALSE(header.is_met_by(hash));
}

TEST_P(Compute, LongAndLopsidedPairsTraceBackThroughSeveralLevels) {
  const std::vector<align::Base> a = align::random_bases(9000, 5);
  const std::vector<align::Base> relative = align::relative_of(a, 6);
  std::vector<align::Base> haystack = align::random_bases(200'000, 7);
  std::copy_n(a.begin(), 90, haystack.begin() + 150'000);
  const std::vector<align::Base> same(2100, 0);
  using Pair = std::pair<align::Bases, align::Bases>;
  for (const auto& [down, across] : {Pair{a, relative}, Pair{std::span(a).first(100), haystack},
                                     Pair{haystack, std::span(a).first(100)}, Pair{same, same}}) {
    std::vector<align::Alignment> found;
    for (const Kernel kernel : kKernels) {
      align::Aligner aligner(device(), kernel, down, across, {});
      while (!aligner.is_done()) aligner.advance(1e7);
      found.push_back(aligner.alignment());
    }
    EXPECT_EQ(found[0], found[1]);
    EXPECT_EQ(found[0].end, align::reference_end(down, across, {}));
    EXPECT_EQ(align::score_again(down, across, {}, found[0]), found[0].end.score);
    EXPECT_GE(found[0].end.score, 90);
  }
}

TEST_P(Compute, AnAlignmentTakesLinearMemory) {
  const auto bytes_for = [](std::size_t length) {
    const std::vector<align::Base> a = align::random_bases(length, 1);
    const std::size_t before = allocated_bytes();
    align::Aligner aligner(device(), Kernel::kTuned, a, a, {});
    while (!aligner.is_done()) aligner.advance(1e9);
    return static_cast<double>(allocated_bytes() - before);
  };
  EXPECT_LT(bytes_for(16384), 60 * 2 * 16384);
}

TEST_P(Compute, LorenzMatchesAnotherSolver) {
  // SciPy's DOP853 at a tolerance of 1e-13.
  constexpr std::array kAtOne{-6.4505791473, -8.8952114787, 14.6491458666};
  for (const ode::Solver solver : {ode::Solver::kRk4, ode::Solver::kBs23}) {
    ode::Ensemble ensemble(device(),
                           {.solver = solver, .precision = ode::Precision::kFp64, .count = 8, .tolerance = 1e-10});
    ensemble.finish(Kernel::kTuned);
    const ode::Outcome last = ensemble.outcomes(std::array{7}).front();
    EXPECT_THAT(std::span(last.state).first(3), testing::Pointwise(testing::DoubleNear(1e-7), kAtOne));
  }
}

TEST_P(Compute, AStepThatUnderflowsStallsOnlyItsOwnModel) {
  // Negative coupling blows up.
  ode::Ensemble ensemble(
      device(),
      {.model = ode::Model::kCable, .solver = ode::Solver::kBs23, .count = 2, .sweep = {-100, 1}, .duration = 5}, 7);
  ensemble.finish(Kernel::kTuned);
  EXPECT_LT(ensemble.census().attempts, 100'000U);
  const std::vector<ode::Outcome> outcomes = ensemble.outcomes(std::array{0, 1});
  EXPECT_EQ(outcomes[1].fate, ode::Fate::kSound);
  EXPECT_EQ(outcomes[1].time, 5);
  EXPECT_NE(outcomes[0].fate, ode::Fate::kSound);
}

TEST(ComputeChecks, FailForASlightlyWrongResult) {
  const Device cpu = Device::cpu();
  for (const ode::Solver solver : {ode::Solver::kRk4, ode::Solver::kBs23}) {
    ode::Ensemble ensemble(cpu, {.solver = solver, .count = 9});
    ensemble.finish(Kernel::kTuned);
    const auto check = [&](Checks& checks) { ode::check_ensemble(cpu, Kernel::kTuned, ensemble, checks); };
    EXPECT_TRUE(passes(check));
    reinterpret_cast<float*>(ensemble.states().rows)[4] *= 1.01F;
    EXPECT_FALSE(passes(check));
  }

  nonce::Search search(cpu, nonce::parse_header(nonce::kFirstBlock), 0, 100);
  search.advance(Kernel::kTuned, 100);
  ++const_cast<nonce::Word*>(search.cells().data())[50];
  EXPECT_FALSE(passes([&](Checks& checks) { nonce::check_search(search, checks); }));

  const TypedArray keys{{3}, 'u', 1, "\2\1\1"};
  using Pairs = std::vector<sort::Pair<std::uint32_t>>;
  const auto is_sorted = [&](const Pairs& pairs) {
    return passes(
        [&](Checks& checks) { sort::check_runs<std::uint32_t>(keys, sort::Direction::kUp, pairs, 3, checks); });
  };
  EXPECT_TRUE(is_sorted({{1, 1}, {1, 2}, {2, 0}}));
  EXPECT_FALSE(is_sorted({{1, 2}, {1, 1}, {2, 0}}));
  EXPECT_FALSE(is_sorted({{1, 1}, {1, 1}, {2, 0}}));
  const auto is_sorted_by_lowest_bit = [&](const Pairs& pairs) {
    return passes(
        [&](Checks& checks) { sort::check_runs<std::uint32_t>(keys, sort::Direction::kUp, pairs, 3, checks, 1); });
  };
  EXPECT_TRUE(is_sorted_by_lowest_bit({{2, 0}, {1, 1}, {1, 2}}));
  EXPECT_FALSE(is_sorted_by_lowest_bit({{1, 1}, {1, 2}, {2, 0}}));
  EXPECT_FALSE(is_sorted_by_lowest_bit({{2, 0}, {1, 2}, {1, 1}}));

  const reduce::Input input = reduce::input_of(keys);
  EXPECT_TRUE(passes([&](Checks& checks) { reduce::check_result("", reduce::Op::kSum, input.on_host(), 4, checks); }));
  EXPECT_FALSE(passes([&](Checks& checks) { reduce::check_result("", reduce::Op::kSum, input.on_host(), 5, checks); }));

  const std::vector<align::Base> a = align::random_bases(300, 1);
  std::vector<align::Base> b = a;
  align::Aligner aligner(cpu, Kernel::kTuned, a, b, {});
  while (!aligner.is_done()) aligner.advance(1e9);
  b[100] = align::kUnknown;
  EXPECT_FALSE(passes([&](Checks& checks) { align::check_alignment(aligner, a, b, checks); }));
}

ON_EACH_DEVICE(Compute);

}  // namespace
}  // namespace kernelscope
