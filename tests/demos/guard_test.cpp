// The guard. On the emulator a bad access throws at once, so a launch that returns has made none.
#include <regex>

#include "app/live/guard_benchmark.h"
#include "app/live/replay.h"
#include "app/live/source_parameters.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope::live {
namespace {

using emulator::Finding;
using testing::HasSubstr;

void choose(Program& program, int which) {
  program.module().set_variable(variable_symbol("which"), std::as_bytes(std::span(&which, 1)));
}

/// Each case of a switch in plan() is picked by the parameter `which`, and starts with a comment that names it.
class Cases {
 public:
  explicit Cases(const std::string& file) : source_(read_source(source_path("tests/demos/guard/" + file))) {
    const std::regex label(R"(case (\d+):  // ([a-z ]+))");
    for (std::sregex_iterator it(source_.text.begin(), source_.text.end(), label); it != std::sregex_iterator(); ++it)
      names[std::stoi((*it)[1])] = (*it)[2];
  }

  void compile_for(Device device, int architecture) {
    device_ = device;
    binary_ = with_guard(compile_with_nvrtc(known_architecture(architecture), source_, {}));
    if (device.is_gpu() && device.info().major != architecture / 10) binary_.image = binary_.guarded->ptx;
    EXPECT_EQ(binary_.guarded->unchecked.size(), 0) << binary_.warnings;
  }

  /// What it finds goes into `findings`.
  std::unique_ptr<Program> load(int which, bool is_guarded, double timeout_seconds) {
    findings.clear();
    auto program = std::make_unique<Program>(device_, binary_, is_guarded);
    program->set_timeout(timeout_seconds);
    program->set_checking({.report = [this](const emulator::Results& results) {
      findings.insert(findings.end(), results.findings.begin(), results.findings.end());
    }});
    choose(*program, which);
    return program;
  }

  /// The number of the line whose last comment is `name`.
  [[nodiscard]] int line_of(const std::string& name) const {
    const std::size_t at = source_.text.find("  // " + name + "\n");
    return 1 + static_cast<int>(std::ranges::count(source_.text.substr(0, at), '\n'));
  }

  [[nodiscard]] std::vector<std::byte> state_of(const Program& program) const {
    return Buffer<std::byte>(device_, program.state(0)).download();
  }

  std::map<int, std::string> names;
  std::vector<Finding> findings;

 private:
  Source source_;
  Device device_ = Device::cpu();
  Binary binary_;
};

/// The emulator's clock moves on by half a microsecond at each look.
constexpr double kEmulatedTimeout = 1e-5;

class GuardOnEmulator : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  }
};
// From Blackwell on, NVRTC has a newer compiler, which writes other PTX.
INSTANTIATE_TEST_SUITE_P(, GuardOnEmulator, testing::Values(75, 120), testing::PrintToStringParamName());

TEST_P(GuardOnEmulator, EachMistakeEndsWithNoBadAccessAndGetsTheEmulatorsFinding) {
  Cases cases("mistakes.cu");
  cases.compile_for(Device::cpu(), GetParam());
  ASSERT_GT(cases.names.size(), 25);
  for (const auto& [which, name] : cases.names) {
    SCOPED_TRACE(name);
    auto program = cases.load(which, true, kEmulatedTimeout);
    program->plan({});
    ASSERT_NO_THROW(program->launch({}));
    EXPECT_THROW(program->finish(), CaughtFault);
    ASSERT_EQ(cases.findings.size(), 1);
    const Finding found = cases.findings[0];
    // The blocks that wait at a grid's barrier are in an endless loop too, on the next line.
    EXPECT_NEAR(found.line, cases.line_of(name), name.ends_with("grid barrier") ? 1 : 0) << found.text();
    if (name.starts_with("endless")) {
      EXPECT_EQ(found.kind, Finding::Kind::kEndless);
      continue;
    }
    program = cases.load(which, false, 0);
    program->plan({});
    EXPECT_THROW(program->launch({}), CaughtFault);
    ASSERT_EQ(cases.findings.size(), 1);
    EXPECT_STREQ(found.kind_name(), cases.findings[0].kind_name());
    EXPECT_EQ(found.kernel, cases.findings[0].kernel);
    if (name.ends_with("in other words")) continue;
    EXPECT_EQ(found.message, cases.findings[0].message);
    EXPECT_EQ(found.block, cases.findings[0].block);
    EXPECT_EQ(found.thread, cases.findings[0].thread);
  }
}

TEST_P(GuardOnEmulator, APlanIsGuardedTooAndTheProgramCarriesOnAfterAFinding) {
  Cases cases("plans.cu");
  cases.compile_for(Device::cpu(), GetParam());
  const auto program = cases.load(0, true, kEmulatedTimeout);
  const auto plan = [&](int which) {
    choose(*program, which);
    program->plan({});
    program->launch({});
    program->finish();
  };
  EXPECT_THAT([&] { plan(1); }, testing::ThrowsMessage<CaughtFault>(HasSubstr("still running after 1e-05 s")));
  EXPECT_THAT([&] { plan(2); },
              testing::ThrowsMessage<CaughtFault>(HasSubstr("a pointer to no allocation\n  in plan()")));
  EXPECT_THAT([&] { plan(3); }, testing::ThrowsMessage<InputError>(HasSubstr("could not be stopped")));
  plan(0);
  EXPECT_EQ(cases.state_of(*program).at(0), std::byte{1});
}

class Guarded : public OnEachDevice {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
    OnEachDevice::SetUp();
  }

  static int architecture() { return device().is_gpu() ? (10 * device().info().major) + device().info().minor : 120; }
  static void expect_harmless_mistakes_caught(int architecture);
};
ON_EACH_DEVICE(Guarded);

TEST_P(Guarded, CorrectKernelsGiveTheSameBytesAndAReplayLeavesNoTrace) {
  Cases cases("correct.cu");
  cases.compile_for(device(), architecture());
  ASSERT_GT(cases.names.size(), 10);
  for (const auto& [which, name] : cases.names) {
    SCOPED_TRACE(name);
    const auto plain = cases.load(which, true, 10);
    const auto replayed = cases.load(which, true, 10);
    Replay replay;
    for (int frame = 0; frame < 2; ++frame) {
      plain->plan({});
      plain->launch({});
      plain->finish();
      replayed->plan({});
      const bool can_replay = replay.save_inputs(device(), *replayed, {});
      EXPECT_EQ(can_replay, name != "heap");
      replayed->launch({});
      replayed->finish();
      if (!can_replay) continue;
      replay.run_again(*replayed, [&] {
        replayed->launch_unguarded({});
        EXPECT_EQ(cases.state_of(*replayed), cases.state_of(*plain)) << "unguarded";
        fill_bytes(device(), replayed->state(0).data(), 0xFF, replayed->state(0).size());
      });
      EXPECT_EQ(cases.state_of(*replayed), cases.state_of(*plain));
    }
    EXPECT_THAT(cases.state_of(*plain), testing::Contains(testing::Ne(std::byte{0})));
  }
}

void Guarded::expect_harmless_mistakes_caught(int architecture) {
  constexpr int kPeek = 99;
  Cases cases("harmless.cu");
  cases.compile_for(device(), architecture);
  ASSERT_GT(cases.names.size(), 5);
  for (const auto& [which, name] : cases.names) {
    SCOPED_TRACE(name);
    const auto program = cases.load(which, true, device().is_gpu() ? 0.1 : kEmulatedTimeout);
    program->plan({});
    const auto start = std::chrono::steady_clock::now();
    program->launch({});
    EXPECT_THROW(program->finish(), CaughtFault);
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(device().is_gpu() ? 1 : 60));
    ASSERT_EQ(cases.findings.size(), 1);
    EXPECT_EQ(cases.findings[0].line, cases.line_of(name));
    EXPECT_THAT(cases.findings[0].message, HasSubstr(name.starts_with("slow") ? "still running" : "at index 32 of"));
    if (!device().is_gpu()) continue;
    // An unguarded kernel can see that nothing has written after the array.
    choose(*program, kPeek);
    program->plan({});
    program->launch_unguarded({});
    program->finish();
    EXPECT_NE(cases.state_of(*program).at(0), std::byte{0x5A});
  }
}

TEST_P(Guarded, MistakesThatCouldDoAGpuNoHarmAreCaught) {
  expect_harmless_mistakes_caught(architecture());
  expect_harmless_mistakes_caught(75);  // which a later card's driver assembles, as it must for an older toolkit
}

TEST_P(Guarded, EveryExampleCompilesCleanlyAndTheCorrectOnesPass) {
  const auto course =
      guard_workload(device(), {67, 45}, {{"count", 3001}, {"rows", 35}, {"columns", 67}, {"side", 67}, {"passes", 2}});
  Checks checks(Checks::Coverage::kSample);
  course->verify(Kernel::kTuned, checks);
  EXPECT_GT(checks.results().size(), 25);
  EXPECT_TRUE(checks.all_passed());
  // The correct ones have just been compiled, so this takes little more time.
  for (std::size_t i = 0; i < example_names().size(); ++i) {
    const Binary binary = compile(device(), example_source(i), {}, {});
    EXPECT_EQ(binary.warnings, "");
    EXPECT_THAT(binary.kernels, testing::Not(testing::IsEmpty()));
    EXPECT_THAT(binary.image, HasSubstr(example_source(i).path.string())) << "no line information";
  }
}

}  // namespace
}  // namespace kernelscope::live
