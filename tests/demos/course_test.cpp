// The examples that make up the course: each is right, and teaches what its text says.
#include <fmt/core.h>

#include "app/core/units.h"
#include "app/live/course_benchmark.h"
#include "app/live/source.h"
#include "app/os/text.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::string example_text(const std::string& name) { return live::example_source(live::example_index(name)).text; }

Words steps_of(const std::string& ladder) {
  Words steps;
  std::ranges::copy_if(live::example_names(), std::back_inserter(steps),
                       [&](const std::string& name) { return name.starts_with(ladder + "-"); });
  return steps;
}

class Course : public WithProgram {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  }

  static Words on_emulator(const std::string& example) { return {"live", "--device=cpu", "--example=" + example}; }
};

TEST_F(Course, TheFirstEightKeepTheirNamesAndPlaces) {
  EXPECT_THAT(Words(live::example_names().begin(), live::example_names().begin() + 9),
              testing::ElementsAre("gradient", "add", "mandelbrot", "reaction", "particles", "ripples", "sharpen",
                                   "exposure", "transpose-naive"));
  const std::filesystem::directory_iterator files(source_path("assets/live"));
  EXPECT_EQ(std::distance(begin(files), end(files)), live::example_names().size());
}

struct Ladder {
  std::string name;
  std::vector<Words> sizes;  // each gives the values of `parameters`
  Words parameters;
};

void PrintTo(const Ladder& ladder, std::ostream* out) { *out << ladder.name; }  // NOLINT(readability-identifier-naming)

class Ladders : public Course, public testing::WithParamInterface<Ladder> {};

std::vector<Words> awkward_rectangles() { return {{"1", "1"}, {"1", "70"}, {"70", "1"}, {"33", "31"}, {"95", "130"}}; }

INSTANTIATE_TEST_SUITE_P(, Ladders,
                         testing::Values(Ladder{"transpose", awkward_rectangles(), {"rows", "columns"}},
                                         Ladder{"reduce", {{"1"}, {"33"}, {"257"}, {"4097"}, {"70001"}}, {"count"}},
                                         Ladder{"scan", {{"1"}, {"2"}, {"257"}, {"70001"}, {"524289"}}, {"count"}},
                                         Ladder{"histogram", awkward_rectangles(), {"rows", "columns"}},
                                         Ladder{"stencil", awkward_rectangles(), {"rows", "columns"}},
                                         Ladder{"matmul", {{"1"}, {"4"}, {"7"}, {"130"}, {"132"}}, {"side"}}),
                         [](const auto& test) { return test.param.name; });

TEST_P(Ladders, EveryStepIsRightAtAnySize) {
  std::vector<Device> devices{Device::cpu()};
  if (!cuda_inventory().gpus.empty()) devices.push_back(Device::fastest());
  for (const Device device : devices) {
    Runner runner(find_demo("live"), std::make_unique<DeviceStorage>(device), {}, Sizes::kSameEverywhere);
    for (const std::string& step : steps_of(GetParam().name)) {
      for (const Words& size : GetParam().sizes) {
        std::vector<Setting> settings{{"example", step}};
        for (std::size_t i = 0; i < size.size(); ++i)
          settings.emplace_back(source_parameter_name(GetParam().parameters[i]), size[i]);
        runner.restore(settings);
        for (const double time : {0.5, 2.0}) runner.step({64, 48}, time);
        EXPECT_TRUE(is_verified(runner, Checks::Coverage::kEveryElement))
            << step << " at " << testing::PrintToString(size) << " on " << device.name();
        EXPECT_THAT(runner.source().inspection()->results.findings, IsEmpty()) << step << " at " << size.front();
      }
    }
  }
}

TEST_P(Ladders, TheReferenceCatchesAKernelThatIsNotLaunched) {
  std::string text = example_text(steps_of(GetParam().name).front());
  write_file(at("my.cu"), text);
  EXPECT_EQ(run({"live", "--device=cpu", "--file=my.cu", "--autotest"}).status, 0);
  write_file(at("my.cu"), text.insert(text.find("gpu.launch"), "if (frame.width < 0) "));
  const Ended ended = run({"live", "--device=cpu", "--file=my.cu", "--autotest"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.out, HasSubstr("differ"));
}

std::string total_of(const Json& report, const std::string& counter) {
  std::int64_t total = 0;
  for (const Json& kernel : report.at("kernels")) total += kernel.at("counters").at(counter).get<std::int64_t>();
  return format_whole(total);
}

/// The words of the line that begins the opening comment's second paragraph.
Words claim_in(std::string_view text) {
  std::string_view line = split_lines(text.substr(text.find("\n//\n"))).at(2);
  Words words;
  while (!line.empty()) {
    const std::string_view word = take_until(line, " ");
    words.emplace_back(word.substr(0, word.find_last_not_of(".,:") + 1));
  }
  return words;
}

TEST_P(Ladders, EveryStepIsCleanAndImprovesItsCounterAsItsTextAndTheManualSay) {
  const std::string manual = read_file(source_path("docs/course.md"), kMebibyte);
  const auto number = [](std::string figure) { return std::erase(figure, ','), std::stoll(figure); };
  ASSERT_GE(steps_of(GetParam().name).size(), 3);
  Json before;
  for (const std::string& step : steps_of(GetParam().name)) {
    SCOPED_TRACE(step);
    const Json report = json(on_emulator(step));
    EXPECT_THAT(report.at("findings"), IsEmpty());
    const Words words = claim_in(example_text(step));
    std::string cells;
    if (before.is_null()) {  // "// Watch COUNTER: FIGURE, ..."
      EXPECT_EQ(total_of(report, words.at(2)), words.at(3));
      cells = fmt::format("| `{}` | {} |", words.at(2), words.at(3));
    } else {  // "// COUNTER falls from FIGURE to FIGURE."
      EXPECT_EQ(total_of(before, words.at(1)), words.at(4));
      EXPECT_EQ(total_of(report, words.at(1)), words.at(6));
      EXPECT_LT(number(words.at(6)), number(words.at(4)));
      cells = fmt::format("| `{}` | {} → {} |", words.at(1), words.at(4), words.at(6));
    }
    EXPECT_THAT(split_lines(manual),
                testing::Contains(testing::ResultOf([](std::string_view line) { return std::string(line); },
                                                    testing::AllOf(HasSubstr("`" + step + "`"), HasSubstr(cells)))));
    before = report;
  }
}

struct Bug {
  std::string name;
  std::string kind;
  std::string faulty_line;  // a part of it
  std::string wrong;
  std::string right;
};

void PrintTo(const Bug& bug, std::ostream* out) { *out << bug.name; }  // NOLINT(readability-identifier-naming)

class Bugs : public Course, public testing::WithParamInterface<Bug> {};

INSTANTIATE_TEST_SUITE_P(
    , Bugs,
    testing::Values(Bug{"reverse", "race", "out[i] = tile[", "  out[i] =", "  __syncthreads(); out[i] ="},
                    Bug{"slopes", "out-of-bounds", "heights[i + 1]", "i >= n", "i + 1 >= n"},
                    Bug{"sum", "uninitialized", "sum += value", "if (i < n) tile[threadIdx.x] = values[i]",
                        "tile[threadIdx.x] = i < n ? values[i] : 0"},
                    Bug{"total", "race", "*total += sum", "*total += sum", "atomicAdd(total, sum)"},
                    Bug{"halves", "barrier", "__syncthreads()", "  if (t < kHalf) {",
                        "(t < kHalf ? lower : upper)[t % kHalf] = own; __syncthreads();"
                        "out[i] = t < kHalf ? (own + upper[t]) / 2 : own - lower[t - kHalf]; return; if (t) {"}),
    [](const auto& test) { return test.param.name; });

TEST_P(Bugs, IsFoundAtItsLineAndGoneOnceMended) {
  const Bug& bug = GetParam();
  std::string text = example_text("bug-" + bug.name);
  const Ended ended = run(on_emulator("bug-" + bug.name) + Words{"--json"});
  const Json findings = Json::parse(ended.out).at("findings");
  ASSERT_THAT(findings, testing::Not(IsEmpty())) << ended.err;
  const Json& finding = findings.at(0);
  EXPECT_EQ(finding.at("kind"), bug.kind);
  const auto line_at = [&](const char* key) {
    const int line = finding.at(key).is_number() ? finding.at(key).get<int>() : 0;
    return line > 0 ? std::string(split_lines(text).at(line - 1)) : "";
  };
  EXPECT_THAT(line_at("line") + line_at("other_line"), HasSubstr(bug.faulty_line));
  EXPECT_EQ(run(on_emulator("bug-" + bug.name) + Words{"--autotest"}).status, 1);

  write_file(at("my.cu"), text.replace(text.find(bug.wrong), bug.wrong.size(), bug.right));
  succeed({"live", "--device=cpu", "--file=my.cu", "--autotest"});
}

class MatmulCase : public OnEachDevice {};

TEST_P(MatmulCase, IsCheckedAndOnlyAGpuIsTimed) {
  if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  EXPECT_EQ(live::course_cases({.device = device()}).size(), device().is_gpu() ? 2 : 0);
  const std::unique_ptr<Workload> workload = live::matmul_workload(device(), 136);
  Checks checks(Checks::Coverage::kEveryElement);
  workload->verify(Kernel::kTuned, checks);
  EXPECT_TRUE(checks.all_passed());
  EXPECT_GT(checks.results().at(0).error, 0) << "products of real inputs are rounded";
  EXPECT_EQ(workload->work().amount, 2 * 136 * 136 * 136);
}

ON_EACH_DEVICE(MatmulCase);

}  // namespace
}  // namespace kernelscope
