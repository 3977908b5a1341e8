// A live file's findings and counters in the headless modes.
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// With BUG=1 line 5 races with itself, and with BUG=2 it writes past the end. WRONG spoils only the result.
constexpr const char* kSpread = R"(KS_PARAMETER(int, stride, 1, 1, 32, "");
// KS_PARAMETER(int, BUG, 0, 0, 2, "");
__global__ void spread(float* out, float* spare) {
  out[threadIdx.x] = 1 + WRONG;
  spare[BUG == 1 ? 0 : threadIdx.x * stride + (BUG == 2 ? 2048 : 0)] = threadIdx.x;
}
__device__ float one(int) { return 1; }
__device__ void plan(Gpu& gpu, Frame) {
  float* out = gpu.state<float>("out", 64);
  gpu.launch<spread>(1, 64)(out, gpu.state<float>("spare", 2048));
  gpu.check<one>(out, 64, 0)();
  gpu.result(out, 64);
})";

class LiveHeadless : public WithProgram {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
    write_file(at("my.cu"), kSpread);
  }

  [[nodiscard]] Ended live(const Words& flags) const {
    return run(Words{"live", "--device=cpu", "--file=my.cu", "--size=64x64", "--define=WRONG=0"} + flags);
  }

  void expect_finding(const Words& flags, const std::string& kind, int status) const {
    SCOPED_TRACE(testing::PrintToString(flags));
    std::filesystem::remove(at("my.html"));
    const Ended ended = live(flags + Words{"--json", "--report=my.html"});
    EXPECT_EQ(ended.status, status) << ended.err;
    const std::string heading = "my.cu:5: " + kind + ": ";
    EXPECT_THAT(ended.err, AllOf(HasSubstr(heading), HasSubstr("5 | spare[BUG")));
    EXPECT_EQ(ended.err.find(heading), ended.err.rfind(heading)) << "printed twice: " << ended.err;
    const Json findings = Json::parse(ended.out).at("findings");
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings.at(0).at("kind"), kind);
    EXPECT_THAT(contents("my.html"), HasSubstr(kind));
  }
};

TEST_F(LiveHeadless, ARaceIsReportedInEveryModeAndFailsOnlyTheAutotest) {
  expect_finding({"--define=BUG=1", "--output=out.npy"}, "race", 0);
  EXPECT_TRUE(std::filesystem::exists(at("out.npy")));
  expect_finding({"--define=BUG=1", "--benchmark"}, "race", 0);
  expect_finding({"--define=BUG=1", "--autotest"}, "race", 1);
}

TEST_F(LiveHeadless, AFaultFailsEveryModeAndStillGivesItsDocumentAndItsPage) {
  for (const char* mode : {"--output=out.npy", "--benchmark", "--autotest"})
    expect_finding({"--define=BUG=2", mode}, "out-of-bounds", 1);
  EXPECT_FALSE(std::filesystem::exists(at("out.npy")));
}

TEST_F(LiveHeadless, CountersGoIntoTheDocumentAndHintsComeWithThePage) {
  const Ended quiet = live({"--define=BUG=0", "--set=stride=32", "--json"});
  EXPECT_THAT(quiet.err, Not(HasSubstr("hint")));
  const Json document = Json::parse(quiet.out);
  EXPECT_TRUE(document.at("readouts").contains("spread.kernel_ms"));
  ASSERT_EQ(document.at("kernels").size(), 1);
  EXPECT_EQ(document.at("kernels").at(0).at("counters").at("global_store_sectors"), 2 * (4 + 32));
  EXPECT_THAT(live({"--define=BUG=0", "--set=stride=32", "--report=my.html"}).err, HasSubstr("hint: line 5 writes"));
  EXPECT_EQ(live({"--report=my.html"}).status, 2);
  EXPECT_THAT(contents("my.html"), HasSubstr("is undefined"));
  expect_refusal({"sine", "--report=my.html"}, 2, "needs 'kernelscope live'");
  expect_refusal({"live", "--file=my.cu", "--report=my.cu"}, 2, "must end in .html");
}

TEST_F(LiveHeadless, ASweepSetsParametersAndDefinesAndOutlivesWhatGoesWrong) {
  const Ended ended = live({"--sweep", "stride=8,1,99", "--sweep", "BUG=0,1,2,oops", "--json", "--report=pages"});
  EXPECT_EQ(ended.status, 1);
  const Json runs = Json::parse(ended.out).at("sweep");
  Words results;
  for (const Json& each : runs) {
    results.push_back(each.at("result").get<std::string>() + (each.at("best") == true ? "*" : ""));
    EXPECT_TRUE(each.at("median_ms").is_null()) << "an emulated time";
  }
  EXPECT_THAT(results, testing::ElementsAre("passed", "findings", "findings", "compile-error",   //
                                            "passed*", "findings", "findings", "compile-error",  //
                                            "refused", "refused", "refused", "compile-error"));
  EXPECT_THAT(contents("pages/stride=8-BUG=1.html"), HasSubstr("race"));
  EXPECT_THAT(live({"--define=BUG=0", "--sweep", "WRONG=1,0"}).out,
              AllOf(testing::ContainsRegex("1 +failed .*differs from the reference"), HasSubstr("* WRONG=0 has"),
                    Not(HasSubstr(" ms"))));
  expect_refusal({"live", "--sweep", "a=1", "--output=out.png"}, 2, "cannot be used together");
}

}  // namespace
}  // namespace kernelscope
