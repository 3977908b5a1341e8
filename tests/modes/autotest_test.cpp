// Every demo against its reference, and proof that the checks can fail.
#include <cmath>

#include "app/demos/filters/filter_demo.h"
#include "app/modes/modes.h"
#include "emulator/machine/card.h"
#include "kernels/box/box.h"
#include "kernels/runtime/architectures.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;

class EachDemo : public WithProgram, public testing::WithParamInterface<std::string> {
 protected:
  void expect_pass(const Words& machine, const std::string& route) const {
    const Json report = json(Words{GetParam(), "--autotest"} + machine);
    EXPECT_EQ(report.at("route"), route);
    EXPECT_GE(report.at("passed"), 2);
    EXPECT_EQ(report.at("failed"), 0);
    EXPECT_EQ(report.at("skipped"), 0);
  }
};

TEST_P(EachDemo, PassesOnTheCpu) {
  if (!kBuiltWithCuda && GetParam() == "live") GTEST_SKIP() << "this build has no CUDA";
  expect_pass({"--device=cpu"}, "cpu");
}

TEST_P(EachDemo, PassesOnTheEmulator) {
  if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  // The oldest card that the build has code for has the smallest limits.
  Words machine{"--device=emulator"};
  if (const int oldest = oldest_architecture(); oldest > 0 && emulator::card_for(oldest).architecture >= oldest)
    machine.push_back("--arch=sm_" + std::to_string(emulator::card_for(oldest).architecture));
  expect_pass(machine, GetParam() == "live" ? "cpu" : "copy");
}

TEST_P(EachDemo, PassesOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_pass({"--device=cuda", "--interop=off"}, "copy");
  if (json({"--info"}).at("route") != "interop") GTEST_SKIP() << "this machine has no interop; see --info";
  expect_pass({"--device=cuda", "--interop=on"}, "interop");
}

Words demo_names() {
  Words names;
  for (const DemoInfo& demo : all_demos()) names.push_back(demo.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(, EachDemo, testing::ValuesIn(demo_names()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

enum class Fault : std::uint8_t { kNone, kWritesNothing, kOneWrong, kFlipped, kNotANumber };

/// The real box filter and the real checks, with a fault between them.
template <Fault Kind>
class FaultyFilter final : public FilterDemo<Rgba8> {
 public:
  void declare(Parameters& parameters) override { declare_noise(parameters, 0); }
  void autotest(Trials& trials) override { try_sizes(trials, {}, {{37, 8}}); }

 private:
  template <typename Pixel, typename Sums>
  static void apply(const FilterJob<Pixel>& job) {
    if (Kind == Fault::kWritesNothing) return;
    Buffer<Sums> scratch;
    box_blur(job, 1, scratch);
    if (Kind == Fault::kOneWrong) job.out.at(job.out.width - 1, job.out.height - 1).b ^= 2U;
    for (int y = 0; Kind == Fault::kFlipped && y < job.out.height / 2; ++y) {
      std::swap_ranges(job.out.row(y), job.out.row(y) + job.out.width, job.out.row(job.out.height - 1 - y));
    }
  }

  [[nodiscard]] double nanoseconds_a_pixel() const override { return 1; }
  FilterSpec<Rgba8> spec(const Frame& /*frame*/) override {
    return {.apply = apply<Rgba8, ChannelSums>,
            .reference = pixel_by_pixel(reference_box_mean, 1),
            .tolerance = 0.5,
            .apply_general = apply<Rgba16, WeightedSums>};
  }
};

/// The real sine demo, with a fault after its kernel.
template <Fault Kind>
class FaultyMesh final : public Demo {
 public:
  void declare(Parameters& parameters) override { sine_->declare(parameters); }
  void step(const Frame& frame, Canvas& canvas) override {
    constexpr int kGrid = 9;
    const std::span<Vec4f> vertices = canvas.grid_mesh({kGrid, kGrid}, MeshStyle::kPoints);
    if (Kind == Fault::kWritesNothing) return;
    sine_->step(frame, canvas);
    if (Kind == Fault::kNotANumber) vertices[40].y = NAN;
    if (Kind == Fault::kOneWrong) vertices.back().y += 1e-4F;
  }
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    sine_->verify(frame, canvas, checks);
  }
  void autotest(Trials& trials) override { trials.run("small", {{"grid", "9"}}); }

 private:
  std::unique_ptr<Demo> sine_ = find_demo("sine").make();
};

class Unchecked final : public Demo {
 public:
  void declare(Parameters& /*parameters*/) override {}
  void step(const Frame& /*frame*/, Canvas& /*canvas*/) override {}
};

class Faults : public InEmptyFolder {
 protected:
  template <typename Faulty>
  ExitStatus status_of(decltype(run_autotest) mode, Options options = {}) {
    const DemoInfo info{.name = "faulty", .make = make_demo<Faulty>};
    options.machine.processor = MachineRequest::Processor::kCpu;
    options.artifacts = at("artifacts");
    testing::internal::CaptureStdout();
    const ExitStatus status = mode(options, std::span(&info, 1));
    printed = testing::internal::GetCapturedStdout();
    return status;
  }

  std::string printed;
};

TEST_F(Faults, SoundKernelsPassAndLeaveNoArtifacts) {
  EXPECT_EQ(status_of<FaultyFilter<Fault::kNone>>(run_autotest), kSuccess);
  EXPECT_EQ(status_of<FaultyMesh<Fault::kNone>>(run_autotest), kSuccess);
  EXPECT_TRUE(std::filesystem::is_empty(at("artifacts")));
}

TEST_F(Faults, AKernelThatWritesNothingIsCaught) {
  EXPECT_EQ(status_of<FaultyFilter<Fault::kWritesNothing>>(run_autotest), kFailed);
  EXPECT_EQ(status_of<FaultyMesh<Fault::kWritesNothing>>(run_autotest), kFailed);
}

TEST_F(Faults, NanIsCaught) { EXPECT_EQ(status_of<FaultyMesh<Fault::kNotANumber>>(run_autotest), kFailed); }

TEST_F(Faults, OneWrongElementIsCaught) {
  EXPECT_EQ(status_of<FaultyFilter<Fault::kOneWrong>>(run_autotest), kFailed);
  EXPECT_EQ(status_of<FaultyMesh<Fault::kOneWrong>>(run_autotest), kFailed);
}

TEST_F(Faults, AFlippedImageIsCaughtAndKeptAsEvidence) {
  EXPECT_EQ(status_of<FaultyFilter<Fault::kFlipped>>(run_autotest), kFailed);
  EXPECT_THAT(printed, HasSubstr("FAIL"));
  Words files;
  for (const auto& entry : std::filesystem::directory_iterator(at("artifacts"))) files.push_back(entry.path());
  for (const char* kind : {"actual.png", "expected.png", "difference.png"}) {
    EXPECT_THAT(files, testing::Contains(testing::EndsWith(kind)));
  }
}

TEST_F(Faults, ADemoThatChecksNothingFails) { EXPECT_EQ(status_of<Unchecked>(run_autotest), kFailed); }

TEST_F(Faults, AWrongKernelGetsNoTime) {
  const Options custom{.setup = {.settings = {{"add-noise", "0"}}}};
  EXPECT_EQ(status_of<FaultyFilter<Fault::kWritesNothing>>(run_benchmark, custom), kFailed);
  EXPECT_THAT(printed, testing::ContainsRegex("faulty/custom +WRONG RESULT, not timed\n"));
}

}  // namespace
}  // namespace kernelscope
