// What a live file with only arrays shows, and gpu.fill.
#include <fmt/core.h>

#include "app/io/data_file.h"
#include "app/io/image/picture_file.h"
#include "app/live/shown_arrays.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;

class ArraySummary : public OnEachDevice {
 protected:
  template <typename T>
  static chart::Summary summary_of(const std::vector<T>& values, std::size_t rows, Size cells,
                                   bool is_floating = std::is_floating_point_v<T>) {
    const Buffer<T> buffer(device(), std::span(values));
    return chart::ArrayPainter().summarise(device(),
                                           {reinterpret_cast<const std::byte*>(buffer.data()), rows,
                                            values.size() / rows, sizeof(T), is_floating, std::is_signed_v<T>},
                                           cells);
  }

  template <typename T>
  static std::array<double, 2> range_of(const std::vector<T>& values, bool is_floating = std::is_floating_point_v<T>) {
    const chart::Summary summary = summary_of(values, 1, {1, 1}, is_floating);
    return {summary.low, summary.high};
  }
};

TEST_P(ArraySummary, MissesNoElementWhateverTheShape) {
  constexpr std::size_t kCount = std::size_t{3} * 1009 * 331;
  for (const std::size_t rows : {std::size_t{1}, std::size_t{3}, std::size_t{1009}, kCount / 3}) {
    for (const std::size_t place : {std::size_t{0}, std::size_t{500'001}, kCount - 1}) {
      std::vector<float> values(kCount, 1);
      values[place] = std::nanf("");
      values[(place + 1) % kCount] = -7;
      values[(place + kCount - 1) % kCount] = 9;
      values[700'000] = std::numeric_limits<float>::infinity();
      const chart::Summary summary = summary_of(values, rows, {97, 61});
      EXPECT_THAT((std::array{summary.low, summary.high}), ElementsAre(-7, 9)) << rows << " rows, at " << place;
      EXPECT_EQ(summary.not_finite, 2);
      EXPECT_EQ(summary.first_not_finite, std::min<std::size_t>(place, 700'000));
    }
  }
}

TEST_P(ArraySummary, ReadsEveryKindOfNumber) {
  EXPECT_THAT(range_of<std::int8_t>({-128, 5}), ElementsAre(-128, 5));
  EXPECT_THAT(range_of<std::uint8_t>({255, 5}), ElementsAre(5, 255));
  EXPECT_THAT(range_of<std::int16_t>({-300, 5}), ElementsAre(-300, 5));
  EXPECT_THAT(range_of<unsigned>({4'000'000'001U, 5}), ElementsAre(5, 4'000'000'001));
  EXPECT_THAT(range_of<std::int64_t>({-(1LL << 40), 5}), ElementsAre(-0x1p40, 5));
  EXPECT_THAT(range_of<double>({1e300, -1e-300}), ElementsAre(-1e-300, 1e300));
  EXPECT_THAT(range_of<std::uint16_t>({0xC100, 0x0001, 0x7E00}, true), ElementsAre(-2.5, 0x1p-24));  // halves
}

ON_EACH_DEVICE(ArraySummary);

/// Its result is 0, 1, 2 and so on, with a NaN at `hole`.
constexpr const char* kRampLab = R"(
KS_PARAMETER(int, hole, -1, -1, 9999999, "");
KS_PARAMETER(int, rows, 0, 0, 1000, "");
constexpr int kCount = 1000000;
__device__ float ramp(int i, float step) { return i == hole ? nanf("") : i * step; }
__global__ void twice(const float* in, float* out) { const int i = blockIdx.x * 250 + threadIdx.x; out[i] = 2 * in[i]; }
__device__ void plan(Gpu& gpu, Frame) {
  float* in = gpu.state<float>("in", kCount);
  float* out = gpu.state<float>("out", kCount);
  gpu.launch<twice>(kCount / 250, 250)(in, out);
  gpu.fill<ramp>(in, kCount)(0.5f);
  rows > 0 ? gpu.result(out, rows, kCount / rows) : gpu.result(out, kCount);
})";

class ArrayLab : public WithProgram, public testing::WithParamInterface<Where> {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
    if (GetParam() == Where::kCpu) return;
    SKIP_WITHOUT_GPU();
  }

  [[nodiscard]] Words ramp_lab(const Words& flags) const {
    write_file(at("my.cu"), kRampLab);
    return Words{"live", "--file=my.cu", GetParam() == Where::kGpu ? "--device=cuda" : "--device=cpu"} + flags;
  }

  /// How many pixels are colorful, and how many have the color of NaN.
  [[nodiscard]] std::pair<long, long> colors_in(const Words& flags) const {
    succeed(ramp_lab(flags + Words{"--size=640x400", "--screenshot=shot.png"}));
    const std::vector<Rgba8> pixels = read_picture(at("shot.png")).pixels;
    const auto is_colorful = [](Rgba8 p) { return std::max({p.r, p.g, p.b}) > std::min({p.r, p.g, p.b}) + 100; };
    return {std::ranges::count_if(pixels, is_colorful), std::ranges::count(pixels, opaque(chart::not_finite_color()))};
  }
};

TEST_P(ArrayLab, IsAPlotOrAHeatMapInWhichOneNanShows) {
  const auto [line, nan_in_line] = colors_in({});
  EXPECT_THAT(line, testing::AllOf(testing::Gt(1000), testing::Lt(10'000)));
  EXPECT_EQ(nan_in_line, 0);
  EXPECT_GT(colors_in({"--set=hole=777777"}).second, 100);
  const auto [map, nan_in_map] = colors_in({"--set=rows=1000"});
  EXPECT_GT(map, 50'000);
  EXPECT_EQ(nan_in_map, 0);
  EXPECT_GT(colors_in({"--set=rows=1000", "--set=hole=777777"}).second, 0);
}

TEST_P(ArrayLab, NeitherFillingNorDrawingIsAKernelOrAnOutput) {
  const Json report = json(ramp_lab({"--screenshot=shot.png", "--output=out.npy"}));
  EXPECT_TRUE(report.at("readouts").contains("twice.kernel_ms"));
  for (const auto& [key, value] : report.at("readouts").items()) EXPECT_THAT(key, testing::StartsWith("twice."));
  ASSERT_EQ(report.at("kernels").size(), 1);
  EXPECT_EQ(report.at("kernels").at(0).at("name"), "twice");
  const auto out = std::get<Array>(read_data(at("out.npy")));
  EXPECT_THAT(out.shape, ElementsAre(1'000'000));
  EXPECT_EQ(out.values.back(), 999'999) << "a fill comes before the launches, wherever plan() asks for it";
  succeed(ramp_lab({"--expect=out.npy"}));
  expect_refusal(ramp_lab({"--output=out.png"}), 2, "makes no image");
}

ON_EACH_DEVICE(ArrayLab);

TEST(ShownArrays, HaveTheTypeAndShapeThatTheFileGave) {
  if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  const live::Source source{"/my.cu", R"(#include <cuda_fp16.h>
struct Mixed { float x, y; int count; };
__device__ void plan(Gpu& gpu, Frame) {
  gpu.state<unsigned short>("like the result", 6), gpu.state<__half>("own shape", 3, 2), gpu.state<int3>("vectors", 5);
  gpu.state<Mixed>("structs", 2), gpu.state<double>("empty", 0), gpu.state<double>("one", 1);
  gpu.result(gpu.state<float>("result", 10) + 4, 2, 3);
})"};
  live::Program program(Device::cpu(), live::compile(Device::cpu(), source, {}, {}));
  program.plan({});
  Words described;
  for (const live::ShownArray& array : live::shown_arrays(program)) {
    const auto [data, rows, columns, bytes, is_floating, is_signed] = array.numbers;
    described.push_back(fmt::format("{}: {}x{} {}{}{}", array.name, rows, columns, is_signed ? "-" : "", bytes,
                                    is_floating ? "." : ""));
  }
  EXPECT_THAT(described, ElementsAre("like the result: 2x3 2", "own shape: 3x2 2.", "vectors: 5x3 -4",
                                     "structs: 1x24 1", "one: 1x1 8.", "result: 2x3 4."));
}

}  // namespace
}  // namespace kernelscope
