// The live demo, headless.
#include <thread>

#include "app/io/data_file.h"
#include "app/io/image/picture_file.h"
#include "tests/support/devices.h"
#include "tests/support/live_files.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Live : public WithProgram, public testing::WithParamInterface<Where> {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
    if (!is_gpu()) return;
    SKIP_WITHOUT_GPU();
  }

  static bool is_gpu() { return GetParam() == Where::kGpu; }
  static Words live(const Words& flags) { return Words{"live", is_gpu() ? "--device=cuda" : "--device=cpu"} + flags; }

  [[nodiscard]] Words with(const std::string& source, const Words& flags) const {
    write_file(at("my.cu"), source);
    return live(Words{"--file=my.cu"} + flags);
  }

  [[nodiscard]] Array array_from(const std::string& source, const Words& flags = {}) const {
    succeed(with(source, flags + Words{"--output=out.npy"}));
    return std::get<Array>(read_data(at("out.npy")));
  }

  void expect_failure(const std::string& source, const Words& flags, int status, const std::string& text) const {
    const Ended ended = run(with(source, flags + Words{"--json"}));
    EXPECT_EQ(ended.status, status) << ended.err;
    EXPECT_THAT(ended.err, HasSubstr(text));
    // Only a finding still gets its document.
    EXPECT_TRUE(status == 1 ? !Json::parse(ended.out).at("findings").empty() : ended.out.empty()) << ended.out;
  }
};

TEST_P(Live, TheEasyFormGetsPlaceTimeAndParameters) {
  const Array colors = array_from(kLevel, {"--size=2x1", "--time=3", "--set", "level=0.125"});
  EXPECT_THAT(colors.shape, ElementsAre(1, 2, 4));
  EXPECT_THAT(colors.values, ElementsAre(0.125, 0.25, 1.5, 1, 0.125, 0.75, 1.5, 1));
  succeed(with(kLevel, {"--size=1x2", "--time=1", "--output=out.png"}));
  EXPECT_THAT(read_picture(at("out.png")).pixels, ElementsAre(Rgba8{64, 128, 64, 255}, Rgba8{64, 128, 191, 255}));
  EXPECT_EQ(run(with(kLevel, {"--size=1x2", "--time=1", "--expect=out.png"})).status, 0);
  EXPECT_EQ(run(with(kLevel, {"--size=1x2", "--time=1", "--expect=out.png", "--set=level=1"})).status, 1);
}

TEST_P(Live, EveryKindOfParameterArrivesAndGoesIntoAPreset) {
  const std::string source =
      one_kernel("const float all[] = {1.f * size, (float)gamma, 1.f * on, tint.y, N}; out[i] = all[i % 5];", R"(
KS_PARAMETER(int, size, 1, -5, 5, ""); KS_PARAMETER(double, gamma, 2, 0, 9, "");
KS_SWITCH(on, false, ""); KS_COLOR(tint, 1, 0.5, 0, "");)");
  const Words flags{"--set",         "size=-3",  "--set",   "gamma=2.5", "--set", "on=on",      "--set",
                    "tint=0,0.75,0", "--define", "N=A + 6", "--define",  "A",     "--fast-math"};
  const Array values = array_from(source, flags + Words{"--save-preset=kept.json"});
  EXPECT_THAT(values.values, ElementsAre(-3, 2.5, 1, 0.75, 7, -3, 2.5, 1));
  EXPECT_EQ(Json::parse(contents("kept.json")).at("set").at("size"), -3);
  EXPECT_EQ(run(live({"--preset=kept.json", "--expect=out.npy"})).status, 0);
  EXPECT_THAT(succeed(with(kLevel, {"--help"})), AllOf(HasSubstr("--set level"), HasSubstr("Of red, 100%s")));
}

TEST_P(Live, BadSettingsAreNamed) {
  expect_failure(kLevel, {"--set", "levl=1"}, 2, "did you mean --set level?");
  expect_failure(kLevel, {"--set", "level=2"}, 2, "from 0 to 1");
  expect_failure(kLevel, {"--set", "level"}, 2, "NAME=VALUE");
  expect_failure(kLevel, {"--define", "-o/tmp/x"}, 2, "NAME=VALUE");
  expect_failure(kLevel, {"--input=missing.png"}, 2, "missing.png");
  expect_failure(one_kernel("", R"(KS_PARAMETER(float, x, 5, 0, 1, "");)"), {}, 2, "outside its range");
  expect_refusal({"sine", "--set", "a=1", "--json"}, 2, "for live");
}

TEST_P(Live, StateLastsAndPassesRunInOrder) {
  const std::string source = R"(
struct Pair { const int* from; char tag; float* to; };
template <int Step> __global__ void count(int* cells) { cells[threadIdx.x + 2 * threadIdx.y + 4 * blockIdx.z] += Step; }
__global__ void convert(Pair pair, double scale) { pair.to[blockIdx.x] = pair.from[blockIdx.x] * scale + pair.tag; }
__device__ void plan(Gpu& gpu, Frame frame) {
  int* cells = gpu.state<int>("cells", 8);
  float* out = gpu.state<float>("out", 4);
  if (frame.index == 0) gpu.launch<count<100>>(1, 2)(cells + 6);
  for (int i = 0; i < 3; ++i) gpu.launch<count<1>>(dim3(1, 1, 2), dim3(2, 2))(cells);
  gpu.launch<convert>(4, 1)({cells + 4, 1, out}, 2);
  gpu.result(out, 2, 2);
})";
  const Array result = array_from(source, {"--frames=5"});
  EXPECT_THAT(result.shape, ElementsAre(2, 2));
  EXPECT_THAT(result.values, ElementsAre(31, 31, 231, 231));
  const Json readouts = json(with(source, {})).at("readouts");
  EXPECT_GT(readouts.at("count<1>.kernel_ms"), 0);
  EXPECT_EQ(readouts.contains("convert.registers"), is_gpu());
}

TEST_P(Live, OnlyThePointersInAStructAreReplacedWhateverItsPaddingHolds) {
  EXPECT_THAT(array_from(kPaddedArguments).values, ElementsAre(7, 300, 1, 9, 1280, 5, 2, 3));
}

TEST_P(Live, InputIsAPictureOrAnArray) {
  write_data(at("in.npy"), Array{{2, 3}, {1, 2, 3, 4, 5, 6}});
  EXPECT_THAT(
      array_from(one_kernel("out[i] = i < frame.array.count ? frame.array.values[i] : frame.array.shape[i - 6];"),
                 {"--input=in.npy"})
          .values,
      ElementsAre(1, 2, 3, 4, 5, 6, 2, 3));
  const Picture picture = random_picture({13, 5}, false, true);
  write_picture(at("in.png"), picture);
  succeed(with("__device__ float4 shade(float2 at, Frame f) { return f.input.get(at.x * f.width, at.y * f.height); }",
               {"--input=in.png", "--size=13x5", "--output=out.png"}));
  EXPECT_EQ(read_picture(at("out.png")).pixels, picture.pixels);
}

TEST_P(Live, AReferencePassesARightKernelAndCatchesWrongOnes) {
  const auto source = [](const std::string& red) {
    return "__device__ float3 shade(float2 at, Frame f) { return {" + red + R"(, 0, 0}; }
__device__ float3 reference(float2 at, Frame f) { return {at.x / 2, 0, 0}; })";
  };
  EXPECT_EQ(run(with(source("0.5f * at.x"), {"--autotest"})).status, 0);
  EXPECT_EQ(json(with(source("0.5f * at.x"), {"--benchmark"})).at("results").at(0).at("verified"), true);
  const std::string one_wrong = source("int(at.x * f.width) == 700 && int(at.y * f.height) == 9 ? 1 : at.x / 2");
  EXPECT_EQ(run(with(one_wrong, {"--autotest"})).status, 1);
  EXPECT_EQ(run(with(one_wrong, {"--benchmark"})).status, 1);
  EXPECT_THAT(run(with(kLevel, {"--autotest"})).out, HasSubstr("no reference"));
  EXPECT_EQ(json(with(kLevel, {"--benchmark"})).at("results").at(0).at("verified"), "not checked");

  std::string add = read_file(source_path("assets/live/2-add.cu"), kMebibyte);
  const std::string guard = "if (i < n) sum";
  EXPECT_EQ(run(with(add.replace(add.find(guard), guard.size(), "if (i < n - 1) sum"), {"--autotest"})).status, 1);
}

TEST_P(Live, AFailedCheckGivesTheRowAndColumnOfAMatrix) {
  const auto verdict_with = [&](const std::string& size) {
    const std::string source = R"(__global__ void spoil(int* values) { values[17] = 1; }
__device__ int zero(int) { return 0; }
__device__ void plan(Gpu& gpu, Frame) {
  gpu.state<int>("other", 7, 5);
  int* values = gpu.state<int>("values", )" +
                               size + R"();
  gpu.launch<spoil>(1, 1)(values);
  gpu.check<zero>(values, 35, 0)();
})";
    return run(with(source, {"--autotest"})).out;
  };
  EXPECT_THAT(verdict_with("5, 7"), HasSubstr("the worst, at [2, 3], is 1"));
  EXPECT_THAT(verdict_with("35"), HasSubstr("the worst, at [17], is 1"));
}

TEST_P(Live, ACompileErrorNamesTheFileAndLine) {
  expect_failure("\n\n__device__ float3 shade(float2, Frame) { return oops; }", {}, 2, "my.cu:3:");
  write_file(at("mine.h"), "\nint broken = ;\n");
  expect_failure(std::string("#include \"mine.h\"\n") + kLevel, {}, 2, "mine.h:2:");
  expect_failure("__global__ void lonely() {}", {}, 2, "define float3 shade");
  expect_failure("__device__ float3 shade(float2, Frame) { return oops; }", {"--autotest"}, 2, "oops");
}

TEST_P(Live, APlanThatCudaWouldRefuseIsRefusedInWords) {
  const auto planning = [](const std::string& body) {
    return "__global__ void k() {}\n__device__ void plan(Gpu& gpu, Frame) { " + body + " }";
  };
  expect_failure(planning("gpu.launch<k>(1, dim3(64, 64))();"), {}, 2,
                 "k: the threads in a block must be from 1 to 1024, not 4096");
  expect_failure(planning("for (int i = 0; i < 2000; ++i) gpu.launch<k>(1, 1)();"), {}, 2, "1024, not 2000");
  expect_failure(planning("gpu.image(0, 5);"), {}, 2, "sides");
  expect_failure(planning("gpu.state<float>(\"a\", -1);"), {}, 2, "'a'");
}

TEST_P(Live, AFaultNamesTheKernel) {
  expect_failure(one_kernel("out[i + (1 << 23) + (size_t(frame.width) << 30)] = 1;"), {"--checks=off"}, 1,
                 is_gpu() ? "my.cu:2: out-of-bounds: a write" : "my.cu:2: invalid-pointer: a write");
  expect_failure(one_kernel("assert(i != 5);"), {"--checks=off"}, 1, "Assertion `i != 5` failed");
}

TEST_P(Live, AnOverrunThatAGpuLetsPassIsFound) {
  expect_failure(one_kernel("out[i + 1] = 1;"), {}, 1,
                 "at index 8 of the state 'out', which has 8 elements of 4 bytes");
}

TEST_P(Live, AMistakeInsideThePreludeIsBlamedOnTheLineThatCalledIt) {
  expect_failure(
      "__global__ void k(Image image) {\n  image.at(0, 8) = {};\n}\n"
      "__device__ void plan(Gpu& gpu, Frame) { gpu.launch<k>(1, 1)(gpu.image(8, 8)); }",
      {}, 1, "my.cu:2: out-of-bounds");
}

TEST_P(Live, PrintfReachesTheUserWithoutFlooding) {
  const Ended ended = run(with(R"(#include <stdio.h>
__device__ float3 shade(float2 at, Frame f) { printf("frame %d, %.1f%%s\n", f.index, 2.5); return {}; })",
                               {"--json", "--frames=20"}));
  EXPECT_THAT(ended.err, AllOf(HasSubstr("frame 0, 2.5%s\n"), HasSubstr("only in the readouts")));
  EXPECT_LT(std::ranges::count(ended.err, '\n'), 510);
  EXPECT_THAT(Json::parse(ended.out).at("readouts").at("printed").get<std::string>(), HasSubstr("frame 19"));
}

TEST_P(Live, AnyPathIsOnlyAPathAndAnyEditorsFileCompiles) {
  const std::string folder = R"(-a "b" 'c' $(d) \e;)";
  std::filesystem::create_directory(at(folder));
  write_file(at(folder) / "value.h", "\xEF\xBB\xBF#define VALUE 4\r\n");
  write_file(at(folder) / "-o x.CU", "\xEF\xBB\xBF#include <stdint.h>\r\n#include \"value.h\"\r\n" +
                                         one_kernel("out[i] = uint8_t(VALUE);") + " // \\");
  succeed(live({"--file=" + folder + "/-o x.CU", "--output=out.npy"}));
  EXPECT_THAT(std::get<Array>(read_data(at("out.npy"))).values, testing::Each(4));
}

TEST_P(Live, ThreadsCooperate) {
  const std::string cub = one_kernel(
      "using Sum = cub::BlockReduce<float, 8>; __shared__ Sum::TempStorage room;"
      "const float sum = Sum(room).Sum(__half2float(__float2half(i))); if (i == 0) out[0] = sum;",
      "#include <cuda_fp16.h>\n#include <cub/block/block_reduce.cuh>");
  const std::string shuffle = one_kernel("out[i] = __shfl_xor_sync(0xFF, i, 1);");
  EXPECT_EQ(array_from(cub).values.at(0), 28);
  EXPECT_THAT(array_from(shuffle).values, ElementsAre(1, 0, 3, 2, 5, 4, 7, 6));
  EXPECT_THAT(array_from(one_kernel("out[i] = uint(i) + ushort(1);")).values, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST_P(Live, TheExamplesDraw) {
  // The course's tests draw the later ones, which all leave it to the array view.
  for (const std::string name :
       {"gradient", "add", "mandelbrot", "reaction", "particles", "ripples", "sharpen", "exposure"}) {
    const Ended ended = run(live({"--example=" + name, "--frames=3", "--size=320x180", "--screenshot=shot.png"}));
    ASSERT_EQ(ended.status, 0) << ended.err;
    EXPECT_GT(
        std::ranges::count_if(read_picture(at("shot.png")).pixels, [](Rgba8 pixel) { return grey_of(pixel) > 70; }),
        300)
        << name;
  }
}

TEST_P(Live, WatchRunsAgainAtEachSaveAndOutlivesErrors) {
  write_file(at("value.h"), "#define VALUE 1\n");
  Process watching(
      Words{KERNELSCOPE_PROGRAM} + with(one_kernel("assert(VALUE != 2); out[i] = VALUE;", "#include \"value.h\""),
                                        {"--watch", "--output=out.npy"}),
      folder());
  std::size_t captured = 0;
  const auto ends_with = [&](const std::string& status) {
    EXPECT_TRUE(eventually([&] { return watching.err().find("; waiting", captured) != std::string::npos; }));
    EXPECT_THAT(watching.err().substr(captured), HasSubstr("status " + status));
    captured = watching.err().size();
  };
  ends_with("0");
  for (const auto& [value, status] : {std::pair{"oops", "2"}, std::pair{"2", "1"}, std::pair{"3", "0"}}) {
    write_file(at("value.h"), std::string("#define VALUE ") + value + "\n");
    ends_with(status);
  }
  EXPECT_THAT(std::get<Array>(read_data(at("out.npy"))).values, testing::Each(3));
}

ON_EACH_DEVICE(Live);

/// These would hang or harm a real GPU.
class LiveOnEmulator : public Live {};
INSTANTIATE_TEST_SUITE_P(, LiveOnEmulator, testing::Values(Where::kCpu), [](const auto&) { return "Cpu"; });

TEST_P(LiveOnEmulator, NeitherAFileNorAPresetRunsNativeCode) {
  const std::string creat = R"(extern "C" int creat(const char*, int);)";
  EXPECT_NE(run(with(one_kernel(R"(creat("hit", 0600);)", creat), {"--json"})).status, 0);
  write_file(
      at("bad.json"),
      Json{{"version", 1},
           {"demo", "live"},
           {"parameters", {{"example", "mandelbrot"}}},
           {"defines",
            {R"(Real=decltype([] { int creat(const char*, int) asm("creat"); return 1.f * creat("hit", 0600); }()))"}}}
          .dump());
  static_cast<void>(run(live({"--preset=bad.json", "--json"})));
  EXPECT_FALSE(std::filesystem::exists(at("hit")));
  EXPECT_EQ(run_to_end(Words{"PATH=/nowhere", "CXX=/nowhere", KERNELSCOPE_PROGRAM} + with(kLevel, {"--json"}), folder())
                .status,
            0);
}

TEST_P(LiveOnEmulator, WhatNeverEndsIsStopped) {
  expect_failure(one_kernel("while (atomicAdd(out, 0) == 0) {}"), {"--timeout=0.2"}, 1, "my.cu:2: endless");
  expect_failure(
      one_kernel("out[i] = deep(i);", "__device__ float deep(int n) { return n < 0 ? 0 : sinf(deep(n + 1)); }"), {}, 1,
      "stack overflowed");
  expect_failure(one_kernel(R"(asm volatile("mov.u32 %0, %%pm3;" : "=r"(*(int*)out));)"), {}, 3,
                 "my.cu:2: the emulator lacks %pm3");
}

TEST_P(LiveOnEmulator, APlanThatOverwritesItsRecordsIsRefused) {
  const std::string source = R"(__global__ void k() {}
__device__ void plan(Gpu& gpu, Frame) {
  gpu.launch<k>(1, 1)();
  auto* records = *reinterpret_cast<kernelscope::live::Plan**>(&gpu);
  memset(&records->PART, 0x7F, sizeof(records->PART));
})";
  for (const std::string part :
       {"outline", "outline.output", "outline.width", "launches[0]", "launches[0].argument_count"})
    EXPECT_THAT(run(with(source, {"--json", "--define", "PART=" + part})).status, testing::AnyOf(1, 2)) << part;
}

TEST_P(LiveOnEmulator, ASaveStopsAnEndlessRunUnderWatch) {
  const Process watching(Words{KERNELSCOPE_PROGRAM} + with(one_kernel("while (atomicAdd(out, i / 8) == 0) {}"),
                                                           {"--watch", "--json", "--timeout=0"}),
                         folder());
  std::this_thread::sleep_for(std::chrono::seconds(1));
  EXPECT_EQ(watching.err(), "");
  write_file(at("my.cu"), one_kernel(""));
  EXPECT_TRUE(eventually([&] { return watching.err().find("status 0; waiting") != std::string::npos; }));
}

}  // namespace
}  // namespace kernelscope
