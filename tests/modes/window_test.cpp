// The real window, driven by keys and the mouse.
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "tests/support/desktop.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;
using testing::Not;

using Window = WithWindow;

// Places in a window of the default size.
constexpr Position kMiddleOfView{804, 342};
constexpr int kToolbarY = 24;

double largest_difference(const Picture& first, const Picture& second) {
  return measure_difference(first, second, 0).largest;
}

TEST_F(Window, ShowsAndVerifiesEveryDemo) {
  open({});
  for (const Json& demo : json({"--list"}).at("demos").get<std::vector<Json>>()) {
    SCOPED_TRACE(demo.at("name"));
    ASSERT_TRUE(title_shows("- " + demo.at("name").get<std::string>() + " -"));
    press("v");
    EXPECT_TRUE(says(demo.at("name") == "live" ? "no reference" : "Verified in"));
    press("Right");
  }
  EXPECT_TRUE(title_shows("- nbody -"));
  EXPECT_TRUE(title_shows(" FPS"));
  EXPECT_EQ(quit(), 0);
}

TEST_F(Window, ButtonsSwitchTheDemoAndTheKernelAndPause) {
  open({"sobel"});
  click(176, 54);
  EXPECT_TRUE(title_shows("- sine -"));
  click(602, kToolbarY);
  EXPECT_TRUE(title_shows("simple"));
  click(370, kToolbarY);
  EXPECT_TRUE(title_shows("paused"));
  press("6");
  EXPECT_TRUE(title_shows("- box -"));
}

TEST_F(Window, PauseHoldsThePictureAndStepMovesIt) {
  open({"sine", "--size=301x203"});  // too small for the panels, whose figures change
  press("space");
  ASSERT_TRUE(title_shows("paused"));
  const auto without_notice = [&] {
    press("Escape");
    return screenshot();
  };
  const Picture paused = without_notice();
  EXPECT_EQ(paused.size, (Size{301, 203}));
  EXPECT_EQ(largest_difference(paused, without_notice()), 0);
  press("n");
  EXPECT_GT(largest_difference(paused, without_notice()), 0);
}

TEST_F(Window, TheMouseOrbitsAndHomeComesBack) {
  open({"sine"});
  drag(kMiddleOfView, {900, 300});
  EXPECT_THAT(command_line(), testing::AllOf(HasSubstr("--eye="), Not(HasSubstr("--target="))));
  drag(kMiddleOfView, {900, 300}, "3");
  EXPECT_THAT(command_line(), HasSubstr("--target="));
  press("Home");
  EXPECT_THAT(command_line(), Not(HasSubstr("--eye=")));
}

TEST_F(Window, TheSplitDragsAndTheWheelZooms) {
  open({"sobel"});
  drag(kMiddleOfView, {566, 342});
  EXPECT_THAT(command_line(), HasSubstr("--split=0.25"));
  drive({"click", "4", "sleep", "0.5"});
  EXPECT_THAT(command_line(), HasSubstr("--zoom=1.2"));
}

TEST_F(Window, ASequenceIsTypedAndTheSlicePansAndZooms) {
  constexpr Position kEndOfSequence{270, 297};
  open({"lyapunov", "--view=slice", "--resolution=8"});
  click(kEndOfSequence.x, kEndOfSequence.y);
  drive({"type", "--delay", "200", "d2x"});
  EXPECT_TRUE(says("'x' as character 8"));
  press("Return");
  drag(kMiddleOfView, {kMiddleOfView.x - 147, kMiddleOfView.y});  // a quarter of the slice
  EXPECT_THAT(command_line(), testing::AllOf(HasSubstr("--sequence=BCABAd2 "), HasSubstr("--center-x=0.75")));
  drive({"click", "4", "sleep", "0.5"});
  EXPECT_THAT(command_line(), HasSubstr("--zoom=1.2"));
  press("v");
  EXPECT_TRUE(says("Verified in"));
}

TEST_F(Window, AClickFocusesTheLens) {
  open({"raytracer", "--scene=cornell"});
  click(kMiddleOfView.x, 200);
  EXPECT_THAT(command_line(), HasSubstr("--focus="));
}

TEST_F(Window, ABadFileLeavesTheGoodOneOpen) {
  write_picture(at("good %s.png"), random_picture({40, 30}, false, false));
  write_file(at("junk.png"), "not a picture");
  open({"box", "--radius=3"});
  answer_dialog("ctrl+o", "good %s.png");
  ASSERT_TRUE(says("Opened"));
  answer_dialog("ctrl+o", "junk.png");
  EXPECT_TRUE(says("junk.png"));
  EXPECT_EQ(command_line(), "kernelscope box --file='" + at("good %s.png").string() + "' --radius=3");
  press("v");
  EXPECT_TRUE(says("Verified in"));
}

TEST_F(Window, APresetComesBack) {
  open({"denoise", "--method=knn", "--blend=0.5"});
  const std::string saved = command_line();
  answer_dialog("ctrl+s", "mine");
  ASSERT_TRUE(says("mine.json"));
  press("3");
  ASSERT_TRUE(title_shows("- sine -"));
  answer_dialog("ctrl+o", "mine.json");
  ASSERT_TRUE(title_shows("- denoise -"));
  EXPECT_EQ(command_line(), saved);
}

TEST_F(Window, SurvivesResizingMinimisingAndFullscreen) {
  open({"raytracer"});
  for (const Size size : {Size{777, 513}, Size{1, 1}, Size{640, 361}}) {
    drive({"windowsize", "--sync", "WINDOW", std::to_string(size.width), std::to_string(size.height), "sleep", "0.5"});
    EXPECT_EQ(screenshot().size, size);
  }
  drive({"windowminimize", "--sync", "WINDOW", "sleep", "0.5", "windowactivate", "--sync", "WINDOW"});
  for (const Size size : {Size{1440, 900}, Size{640, 361}}) {
    drive({"sleep", "1", "key", "f"});  // the window manager drops requests while it moves a window
    Size seen;
    EXPECT_TRUE(eventually([&] { return (seen = screenshot().size) == size; })) << seen.width << "x" << seen.height;
  }
  press("v");
  EXPECT_TRUE(says("Verified in"));
  EXPECT_EQ(quit(), 0);
}

TEST_F(Window, TabLeavesOnlyTheView) {
  write_picture(at("in.png"), random_picture({64, 36}, false, false));
  succeed({"box", "--file=in.png", "--screenshot=headless.png"});
  open({"box", "--file=in.png"});
  const auto fraction_unlike_headless = [&] {
    press("Escape");
    const Difference found = measure_difference(screenshot(), read_picture(at("headless.png")), 1);
    return static_cast<double>(found.beyond_epsilon) / static_cast<double>(found.values);
  };
  EXPECT_GT(fraction_unlike_headless(), 0.3);
  press("Tab");
  EXPECT_LT(fraction_unlike_headless(), 0.03);  // the split's handle and labels stay
  press("h");
  drive({"sleep", "0.5"});
  EXPECT_GT(measure_difference(screenshot(), read_picture(at("headless.png")), 1).beyond_epsilon, 300'000);
}

/// Fills the view with one color; `red` is an expression.
std::string plain_source(const std::string& red, const std::string& statement = "") {
  return "#include \"blue.h\"\nKS_PARAMETER(float, green, 0, 0, 1, \"\");\n__device__ float3 shade(float2 at, Frame "
         "frame) { " +
         statement + " return {" + red + ", green, BLUE}; }\n";
}

class LiveWindow : public WithWindow {
 protected:
  void open_on(const std::string& source) {
    write_file(at("blue.h"), "#define BLUE 0\n");
    write_file(at("my.cu"), source);
    open({"live", "--file=my.cu", "--set", "green=0.2"});
  }

  Rgba8 color() { return screenshot().pixels.at((std::size_t{450} * 1280) + 400); }
};

TEST_F(LiveWindow, ASaveReloadsAndAnErrorKeepsTheLastGoodKernel) {
  open_on(plain_source("1"));
  EXPECT_EQ(color(), (Rgba8{255, 51, 0, 255}));
  write_file(at("blue.h"), "#define BLUE 1\n");
  ASSERT_TRUE(says("Loaded my.cu"));
  EXPECT_EQ(color(), (Rgba8{255, 51, 255, 255}));
  write_file(at("my.cu"), plain_source("oops"));
  ASSERT_TRUE(says("my.cu:3:"));
  EXPECT_EQ(color(), (Rgba8{255, 51, 255, 255}));
  write_file(at("my.cu"), plain_source("frame.pointer.x < 0.3f ? 0.4f : 0"));
  ASSERT_TRUE(says("Loaded my.cu"));
  EXPECT_EQ(color(), (Rgba8{0, 51, 255, 255}));
  click(400, 300);
  EXPECT_EQ(color(), (Rgba8{102, 51, 255, 255}));
}

TEST_F(LiveWindow, OpensOnAFileThatDoesNotCompileYet) {
  open_on(plain_source("oops"));
  write_file(at("my.cu"), plain_source("1"));
  ASSERT_TRUE(says("Loaded my.cu"));
  EXPECT_EQ(color(), (Rgba8{255, 51, 0, 255}));
}

TEST_F(LiveWindow, ComesBackAfterAFaultAndWaitsForASave) {
  open_on(plain_source("1"));
  const std::string before = command_line();
  write_file(at("my.cu"), plain_source("1", "frame.input.pixels[size_t(frame.width) << 30].x = 1;"));
  ASSERT_TRUE(says("shade"));
  drive({"sleep", "2"});
  find_window();
  EXPECT_EQ(command_line(), before);
  EXPECT_NE(color().r, 255);
  write_file(at("my.cu"), plain_source("0.6f"));
  ASSERT_TRUE(says("Loaded my.cu"));
  EXPECT_EQ(color(), (Rgba8{153, 51, 0, 255}));
  EXPECT_EQ(times_said("shade"), 1);
}

TEST_F(LiveWindow, AnswersWhileAnEmulatedKernelNeverEndsAndASaveCancelsIt) {
  write_file(at("blue.h"), "#define BLUE 0\n");
  write_file(at("my.cu"), plain_source("1", "while (clock64() >= 0) {}"));
  open({"live", "--file=my.cu", "--set", "green=0.2", "--device=cpu"});
  EXPECT_THAT(command_line(), testing::HasSubstr("green=0.2"));
  write_file(at("my.cu"), plain_source("0.6f"));
  ASSERT_TRUE(says("Loaded my.cu"));
  EXPECT_EQ(color(), (Rgba8{153, 51, 0, 255}));
}

TEST_F(LiveWindow, SavesACopyOfAnExampleAndFollowsIt) {
  open({"live", "--example=gradient", "--set", "speed=3"});
  click(1190, 60);
  drive({"sleep", "0.5", "key", "Return"});
  ASSERT_TRUE(says("Loaded my-kernel.cu"));
  EXPECT_EQ(contents("my-kernel.cu"), read_file(source_path("assets/live/1-gradient.cu"), kMebibyte));
  drive({"sleep", "0.5"});
  EXPECT_EQ(command_line(), "kernelscope live --file=" + at("my-kernel.cu").string() + " --set speed=3");
}

TEST_F(Window, RecordsAVideoOfTheView) {
  if (!has_ffmpeg()) GTEST_SKIP() << "needs ffmpeg";
  open({"sine", "--size=321x241"});
  drive({"key", "m", "sleep", "1", "key", "m"});
  ASSERT_TRUE(says("kernelscope-sine-1.mp4"));
  EXPECT_THAT(probe_video(at("kernelscope-sine-1.mp4")), testing::StartsWith("320,240,"));
}

TEST_F(Window, ARecordingWhoseNameIsTakenMeanwhileGetsTheNext) {
  if (!has_ffmpeg()) GTEST_SKIP() << "needs ffmpeg";
  open({"sine", "--size=320x240"});
  drive({"key", "m", "sleep", "1"});
  write_file(at("kernelscope-sine-1.mp4"), "another window's");
  press("m");
  EXPECT_TRUE(says("kernelscope-sine-2.mp4"));
  EXPECT_EQ(contents("kernelscope-sine-1.mp4"), "another window's");
}

}  // namespace
}  // namespace kernelscope
