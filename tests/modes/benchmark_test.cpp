#include "app/modes/ceilings.h"
#include "app/modes/earlier_times.h"
#include "kernels/peak/peak.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::ContainsRegex;

TEST(Shares, AreOfTheNearestCeiling) {
  const Ceilings ceilings{1e9, 4e9, 2e9};
  const auto utilization = [&](Demand demand) {
    const Utilization found = utilization_of(demand, 500, ceilings).value_or(Utilization());
    return std::pair(found.fraction, std::string(found.of));
  };
  EXPECT_THAT(utilization({2.5e8, 5e8}), testing::Pair(0.5, "copy"));
  EXPECT_THAT(utilization({1e6, 5e8}), testing::Pair(0.25, "fp32"));
  EXPECT_THAT(utilization({1e6, 5e8, true}), testing::Pair(0.5, "fp64"));
  EXPECT_FALSE(utilization_of({}, 500, ceilings));
  EXPECT_FALSE(utilization_of({.operations = 1}, 500, {.copied_bytes = 1e9}));
}

using Peaks = OnEachDevice;

TEST_P(Peaks, EveryMultiplyAddIsDone) {
  Buffer<float> counts(device(), 3);
  count_by_multiply_adds(device(), 1.0F, counts.span());
  EXPECT_THAT(counts.download(), testing::Each(kMultiplyAddsInThread));
}

ON_EACH_DEVICE(Peaks);

TEST(EarlierTimes, ACaseIsSlowerOnlyBeyondTheThresholdAndTheNoise) {
  EXPECT_TRUE(is_slower({1.2, 1.15, 1.25}, {1, 0.95, 1.05}, 0.1));
  EXPECT_FALSE(is_slower({1.2, 1.15, 1.25}, {1, 0.95, 1.05}, 0.25));
  EXPECT_FALSE(is_slower({1.2, 1.0, 1.25}, {1, 0.95, 1.05}, 0.1));
}

using Benchmark = WithProgram;

TEST_F(Benchmark, EndsWithSharesAndFlagsWhatBecameSlower) {
  const Words arguments{"sine", "--benchmark", "--device=cpu"};
  Json earlier = json(arguments);
  Json& result = earlier.at("results").at(0);
  const double bytes_a_second = 16 * result.at("rate").get<double>();
  EXPECT_NEAR(result.at("share"), bytes_a_second / earlier.at("ceilings").at("copy").get<double>(), 1e-9);
  const auto run_against = [&](double milliseconds) {
    for (const char* key : {"median_ms", "lower_quartile_ms", "upper_quartile_ms"}) result[key] = milliseconds;
    write_file(at("earlier.json"), text_of(earlier));
    return run(arguments + Words{"--expect=earlier.json"});
  };
  const Ended faster = run_against(1e6);
  EXPECT_EQ(faster.status, 0);
  EXPECT_THAT(faster.out, ContainsRegex("sine/1k +[#.]{25} +[0-9.]+% of the copy bandwidth\n.*0 slower, of 1 "));
  const Ended slower = run_against(1e-3);
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, ContainsRegex("SLOWER: sine/1k takes .*1 slower, of 1 "));

  expect_refusal({"box", "--benchmark", "--expect=earlier.json"}, 2, "no time for any of these cases");
  write_file(at("earlier.json"), R"({"demo": "sine"})");
  expect_refusal(arguments + Words{"--expect=earlier.json"}, 2, "is not what --benchmark --json prints");
}

}  // namespace
}  // namespace kernelscope
