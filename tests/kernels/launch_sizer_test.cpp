// Launches stay short on a card of any speed, and their sizes change no result.
#include "kernels/runtime/launch_sizer.h"

#include "kernels/runtime/random.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

/// A launch takes time in proportion to its work, but one that leaves the card partly idle takes as long as a full one.
struct ModelCard {
  int multiprocessors;
  double instructions_in_millisecond;

  /// The milliseconds of each launch.
  [[nodiscard]] std::vector<double> run(LaunchSizer& sizer, Parts parts) const {
    const double filling = 256 * multiprocessors / parts.threads_each;
    std::vector<double> times;
    while (parts.count > 0) {
      const std::int64_t count = sizer.fitting(multiprocessors, Kernel::kTuned, parts);
      EXPECT_TRUE(count == parts.count || (count > 0 && count < parts.count && count % parts.group == 0)) << count;
      times.push_back(std::max(static_cast<double>(count), filling) * parts.cost_each / instructions_in_millisecond);
      sizer.learn(Kernel::kTuned, static_cast<double>(count) * parts.cost_each, times.back());
      parts.count -= count;
    }
    return times;
  }
};

constexpr double kTarget = LaunchSizer::kUsualMilliseconds;
constexpr ModelCard kSlowCard{6, 5e8};
constexpr ModelCard kFastCard{132, 3e10};
constexpr Parts kLongJob{.count = 100'000'000, .cost_each = 1e6, .group = 256};

TEST(LaunchSizes, NoLaunchPassesItsTimeAndFewFallShortOfIt) {
  for (const ModelCard& card : {kSlowCard, kFastCard}) {
    LaunchSizer sizer(kTarget);
    const std::vector<double> times = card.run(sizer, kLongJob);
    EXPECT_LE(std::ranges::max(times), kTarget);
    // The fast card grows 60 times in three launches, and the last launch takes what is left.
    EXPECT_LE(std::ranges::count_if(times, [](double time) { return time < 0.99 * kTarget; }), 4);
  }
}

TEST(LaunchSizes, AGuessThatIsTooLowCostsOneLongLaunch) {
  LaunchSizer sizer(kTarget);
  const std::vector<double> times = ModelCard{6, 1e8}.run(sizer, kLongJob);
  EXPECT_EQ(std::ranges::count_if(times, [](double time) { return time > kTarget; }), 1);
}

TEST(LaunchSizes, WorkThatIsShortOnAFastCardBecomesOneLaunch) {
  constexpr Parts kHalfTheTime{.count = 1'500'000, .cost_each = 1e6};
  LaunchSizer sizer(kTarget);
  EXPECT_GT(kFastCard.run(sizer, kHalfTheTime).size(), 1);
  EXPECT_EQ(kFastCard.run(sizer, kHalfTheTime).size(), 1);
  EXPECT_LT(sizer.fitting(kFastCard.multiprocessors, Kernel::kSimple, kHalfTheTime), kHalfTheTime.count);
}

TEST(LaunchSizes, LongThreadsStillFillTheCard) {
  // Any launch of these takes 307 ms, so smaller ones would only multiply the whole time.
  constexpr Parts kLongThreads{.count = std::int64_t{100} * 256 * kSlowCard.multiprocessors, .cost_each = 1e8};
  LaunchSizer sizer(kTarget);
  EXPECT_EQ(kSlowCard.run(sizer, kLongThreads).size(), 100);
}

TEST(LaunchSizes, OneSlowMeasurementIsOutgrown) {
  LaunchSizer sizer(kTarget);
  sizer.learn(Kernel::kTuned, 5e10, 20'000);  // as when the driver compiles PTX at the first launch
  EXPECT_GT(kSlowCard.run(sizer, kLongJob).at(5), 0.99 * kTarget);
}

using Launches = OnEachDevice;
ON_EACH_DEVICE(Launches);

TEST_P(Launches, CoverEachPartOnceAndTheCpuTakesAllAtOnce) {
  using Ranges = std::vector<std::pair<std::int64_t, std::int64_t>>;
  Ranges ranges;
  LaunchSizer(0).launch_all(device(), Kernel::kTuned, {.count = 19, .group = 8},
                            [&](std::int64_t first, std::int64_t count) { ranges.emplace_back(first, count); });
  EXPECT_EQ(ranges, device().is_gpu() ? (Ranges{{0, 8}, {8, 8}, {16, 3}}) : (Ranges{{0, 19}}));
}

struct Job {
  std::string name;
  Words arguments;
  std::string output;
  bool tuned_repeats = true;
};

/// With KERNELSCOPE_LAUNCH_MS=0, every launch is as small as it can be.
class SmallestLaunches : public WithProgram, public testing::WithParamInterface<Job> {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
    write_file(at("bytes.bin"), std::string(20'000, 'a') + std::string(70'001, 'b'));
    std::string pixels(std::size_t{3} * 11 * 83, 0);
    std::ranges::generate(pixels, [random = Random(1)]() mutable { return static_cast<char>(random.below(64)); });
    write_file(at("in.ppm"), "P6 11 83 255\n" + pixels);
  }

  [[nodiscard]] Ended run_job(const std::string& milliseconds, const Words& command) const {
    return run_to_end(Words{"env", "KERNELSCOPE_LAUNCH_MS=" + milliseconds} + command + GetParam().arguments +
                          Words{"--output=" + GetParam().output},
                      folder());
  }

  void expect_same_output(const std::string& device) const {
    for (const std::string kernel : {"simple", "tuned"}) {
      if (kernel == "tuned" && !GetParam().tuned_repeats) continue;
      const auto output_with = [&](const std::string& milliseconds) {
        const Ended ended = run_job(milliseconds, {KERNELSCOPE_PROGRAM, "--device=" + device, "--kernel=" + kernel});
        EXPECT_EQ(ended.status, 0) << ended.err;
        return contents(GetParam().output);
      };
      EXPECT_TRUE(output_with("0") == output_with("1e9")) << kernel;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(
    , SmallestLaunches,
    testing::Values(
        Job{"direct", {"nbody", "--bodies=2101", "--solver=direct", "--frames=1"}, "out.npy", false},
        Job{"tree", {"nbody", "--bodies=2101", "--solver=tree", "--precision=fp64", "--frames=1"}, "out.npy"},
        Job{"fixed", {"ode", "--count=1031", "--duration=0.004", "--pace=0"}, "out.csv"},
        Job{"adaptive", {"ode", "--count=517", "--solver=bs23", "--duration=0.05", "--pace=0"}, "out.csv"},
        Job{"align", {"align", "--length=300", "--pace=0"}, "out.paf"},
        Job{"lyapunov", {"lyapunov", "--resolution=9", "--iterations=30", "--size=9x9"}, "out.npy"},
        Job{"raytracer", {"raytracer", "--scene=cornell", "--size=19x11", "--samples=3", "--frames=1"}, "out.npy"},
        Job{"box", {"box", "--radius=2", "--passes=2", "--file=in.ppm"}, "out.ppm"},
        Job{"bilateral", {"bilateral", "--radius=2", "--file=in.ppm"}, "out.ppm"},
        Job{"denoise", {"denoise", "--method=nlm-fast", "--file=in.ppm"}, "out.ppm"},
        Job{"histogram", {"histogram", "--bytes=on", "--file=bytes.bin"}, "out.csv"}),
    [](const auto& test) { return test.param.name; });

TEST_P(SmallestLaunches, ChangeNoResultOnTheEmulator) { expect_same_output("emulator"); }

TEST_P(SmallestLaunches, ChangeNoResultOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_same_output("cuda");
}

TEST_P(SmallestLaunches, AreMoreThanTheUsualOnes) {
  // --debug waits after each launch, and the pretended GPU fails at the wait of that number.
  const auto reaches = [&](int waits, const std::string& milliseconds) {
    const Words command{"FAULT=cudaDeviceSynchronize 700 " + std::to_string(waits), KERNELSCOPE_WITH_FAULTS,
                        "--device=cuda", "--kernel=simple", "--debug"};
    return run_job(milliseconds, command).err.find("CUDA error 700") != std::string::npos;
  };
  int too_many = 2;
  while (reaches(too_many, "1e9")) too_many += divide_up(too_many, 4);
  EXPECT_TRUE(reaches(too_many, "0"));
}

using LaunchTime = WithProgram;

TEST_F(LaunchTime, MustBeANumber) {
  for (const std::string typed : {"soon", "-1", "nan"}) {
    EXPECT_THAT(run_to_end({"env", "KERNELSCOPE_LAUNCH_MS=" + typed, KERNELSCOPE_PROGRAM, "nbody", "--json"}, folder()),
                testing::FieldsAre(2, "", testing::HasSubstr("KERNELSCOPE_LAUNCH_MS must be a number")));
  }
}

}  // namespace
}  // namespace kernelscope
