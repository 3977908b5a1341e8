// Parameters, checks, the canvas, the camera and figures.
#include <cmath>
#include <fstream>

#include "app/cli/setup_flags.h"
#include "app/core/units.h"
#include "app/window/command_line.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;

class Declared : public testing::Test {
 protected:
  enum class Shape : std::uint8_t { kRound, kSquare };

  Declared() {
    parameters.add("shape", shape, {"round", "square"}, "");
    parameters.add("count", count, {1, 1000}, "").on_cpu(10);
    parameters.add("width", width, {-1, 4}, "").default_from([this] { return shape == Shape::kRound ? 0.1 : 2.0; });
    parameters.add("place", place, {-5, 5}, "");
  }

  Shape shape = Shape::kRound;
  int count = 100;
  float width = 0;
  Vec3f place;
  Parameters parameters;
};

TEST_F(Declared, TextSetsTheMembers) {
  parameters.restore({{"shape", "SQUARE"}, {"count", "1e3"}, {"width", " +0.25"}, {"place", "1, -2,3"}});
  EXPECT_EQ(shape, Shape::kSquare);
  EXPECT_EQ(count, 1000);
  EXPECT_EQ(width, 0.25F);
  EXPECT_EQ(place, (Vec3f{1, -2, 3}));
}

TEST_F(Declared, ABadValueChangesNothing) {
  for (const char* text : {"0", "1001", "2.5", "nan", "inf", "", "7 8", "0x10"}) {
    EXPECT_THAT([&] { parameters.set({"count", text}); }, refuses_with("from 1 to 1000")) << text;
  }
  EXPECT_THAT([&] { parameters.set({"place", "1,2,6"}); }, refuses_with("from -5 to 5"));
  EXPECT_EQ(count, 100);
  EXPECT_THAT(parameters.chosen(), testing::IsEmpty());
}

TEST_F(Declared, ADefaultFollowsUntilTheUserChooses) {
  parameters.set({"shape", "square"});
  EXPECT_EQ(width, 2);
  parameters.set({"width", "3"});
  parameters.set({"shape", "round"});
  EXPECT_EQ(width, 3);
  parameters.reset("width");
  EXPECT_EQ(width, 0.1F);
}

TEST_F(Declared, TheCpuLowersWhatIsLarge) {
  parameters.set({"count", "500"});
  EXPECT_THAT(parameters.lower_to_cpu_sizes(), ElementsAre(Setting{"count", "500"}));
  EXPECT_EQ(count, 10);
}

TEST_F(Declared, ANameCannotBeTakenTwiceOrFromAnOption) {
  EXPECT_THROW(parameters.add("count", count, {0, 1}, ""), std::exception);
  SetupFlags flags{.leftovers = {"box"}};
  EXPECT_NO_THROW(checked_setup(flags, {{.name = "frames"}}));
  EXPECT_THROW(checked_setup(flags, {{.name = "radius"}}), std::logic_error);
  flags.overridable = {{"radius", "3"}, {"report", "my.html"}};
  EXPECT_EQ(checked_setup(flags, {{.name = "radius", .is_overridable = true}}).settings,
            std::vector<Setting>({{"radius", "3"}}));
  EXPECT_EQ(flags.overridable, std::vector<Setting>({{"report", "my.html"}}));
}

bool passes(const Comparison& comparison) {
  Checks checks(Checks::Coverage::kEveryElement);
  checks.compare("", comparison, 0.5);
  return checks.all_passed();
}

TEST(Checks, OnlyFiniteValuesWithinTheTolerancePass) {
  EXPECT_TRUE(passes({{1, 2}, {1, 2.5}}));
  EXPECT_FALSE(passes({{1, 2}, {1, 2.51}}));
  EXPECT_FALSE(passes({{NAN, 2}, {1, 2}}));
  EXPECT_FALSE(passes({{1, 2}, {NAN, 2}}));
  EXPECT_FALSE(passes({{1}, {1, 2}}));
  EXPECT_FALSE(passes({}));
}

TEST(Checks, ASampleHasBothEnds) {
  const std::vector<std::size_t> sample = Checks(Checks::Coverage::kSample).pick(1'000'000, 50);
  EXPECT_THAT(sample.size(), testing::AllOf(testing::Ge(45), testing::Le(52)));
  EXPECT_EQ(sample.front(), 0);
  EXPECT_EQ(sample.back(), 999'999);
  EXPECT_EQ(Checks(Checks::Coverage::kEveryElement).pick(1000, 50).size(), 1000);
}

TEST(Canvas, ALayerLastsWhileItsSizeDoesAndAFailedStepShowsNothing) {
  Canvas canvas(std::make_unique<DeviceStorage>(Device::cpu()));
  const auto step = [&](Size size, Grey8 add) {
    Canvas::Access access(canvas);
    canvas.image<Grey8>(size).at(0, 1) += add;
    access.publish();
    return canvas.read<Grey8>(LayerKind::kImage);
  };
  EXPECT_THAT(step({1, 2}, 5), ElementsAre(0, 5));
  EXPECT_THAT(step({1, 2}, 5), ElementsAre(0, 10));
  EXPECT_THAT(step({2, 2}, 1), ElementsAre(0, 0, 1, 0));
  {
    const Canvas::Access abandoned(canvas);
    canvas.image<Grey8>({2, 2});
  }
  EXPECT_FALSE(canvas.layer(LayerKind::kImage).is_shown());
}

TEST(Camera, OrbitingKeepsTheDistanceAndNeverFlipsOver) {
  Camera camera{.eye = {3, 1, 4}, .target = {1, 1, 1}};
  const float distance = length(camera.eye - camera.target);
  for (int i = 0; i < 200; ++i) {
    camera = camera.orbited(0.03F, 0.05F);
    ASSERT_NEAR(length(camera.eye - camera.target), distance, 1e-3);
    ASSERT_GT(camera.axes().up.y, 0);
  }
  EXPECT_NEAR(length(Camera{.eye = {0, 5, 0}}.axes().right), 1, 1e-6);
}

TEST(Units, FiguresReadWell) {
  EXPECT_EQ(format_rate(2.934e12, "interactions"), "2.93 T interactions/s");
  EXPECT_EQ(format_milliseconds(0.02134), "0.0213 ms");
  EXPECT_EQ(format_number(1048576), "1,048,576");
  EXPECT_EQ(format_number(4.0812e9 + 0.5), "4.08 G");
  EXPECT_EQ(format_number(61234.5), "61.2 k");
  EXPECT_EQ(format_number(-0.012345), "-0.01235");
}

using CopiedCommandLine = InEmptyFolder;

TEST_F(CopiedCommandLine, AShellReadsAnyFileNameAsText) {
  const std::filesystem::path file = at("it's $(echo a) `name`; *.pgm");
  std::ofstream(file) << "P2 1 1 255 0\n";
  const Runner runner(find_demo("sobel"), std::make_unique<DeviceStorage>(Device::cpu()), {.files = {file}},
                      Sizes::kSameEverywhere);
  const std::string script = R"(kernelscope() { printf %s "$2"; }; )" + command_line_of(runner);
  EXPECT_EQ(run_to_end({"sh", "-c", script}).out, "--file=" + file.string());
}

}  // namespace
}  // namespace kernelscope
