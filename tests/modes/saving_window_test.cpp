// The window's dialogs: saving results, asking about a raw volume, searching, and what a failed Verify shows.
#include "app/io/image/picture_file.h"
#include "tests/support/desktop.h"

namespace kernelscope {
namespace {

using Dialogs = WithWindow;

TEST_F(Dialogs, ASlowFilterIsSavedWholeAndAtFullSize) {
  write_picture(at("in.png"), random_picture({700, 900}, false, false));
  const Words filter{"bilateral", "--file=in.png", "--radius=4", "--device=cpu"};
  open(filter + Words{"--size=640x400"});
  // The restart and the name arrive together, so the filter has hardly begun when it is asked for.
  within_one_frame({{"key", "k", "key", "ctrl+s"}, {"type", "result.png"}, {"key", "Return"}});
  ASSERT_TRUE(says("Saved " + at("result.png").string()));
  succeed(filter + Words{"--kernel=simple", "--expect=result.png"});
  EXPECT_FALSE(std::filesystem::exists(at("result.png.json")));
}

TEST_F(Dialogs, AJobIsSavedOnceItIsDone) {
  open({"sort", "--count=5000", "--pace=2", "--size=640x400"});
  within_one_frame({{"key", "r", "key", "ctrl+e"}, {"type", "keys.png"}, {"key", "Return"}});
  drive({"sleep", "0.5", "key", "ctrl+a", "type", "keys"});
  press("Return");
  ASSERT_TRUE(says("Saved " + at("keys.npy").string()));
  succeed({"sort", "--count=5000", "--expect=keys.npy"});
  EXPECT_EQ(times_said("Saved "), 1);
}

TEST_F(Dialogs, ARawVolumeAsksForItsSizeUntilItFits) {
  write_file(at("scan.raw"), "abcdefghijklmnopqrstuvwx");
  open({"sine", "--size=640x400"});
  answer_dialog("ctrl+o", "scan.raw");
  ASSERT_TRUE(says("24 bytes"));
  drive({"type", "2x2x2"});
  press("Return");
  ASSERT_TRUE(says("needs 8"));
  drive({"type", "2x3x4"});
  press("Return");
  ASSERT_TRUE(says("Opened"));
  EXPECT_THAT(command_line(), testing::AllOf(testing::HasSubstr("scan.raw"), testing::HasSubstr("--dims=2x3x4")));
}

TEST_F(Dialogs, ASmallWindowReachesEveryDemoAndEveryButton) {
  open({"sine", "--size=640x400"});
  drive({"type", "dGenomes"});
  press("Return");
  EXPECT_TRUE(title_shows("- align -"));
  drive({"type", "dode"});
  press("Return");
  EXPECT_TRUE(title_shows("- ode -"));
  constexpr Position kMore{600, 24};
  click(kMore.x, kMore.y);
  press("Escape");  // if that left the menu open, the next click would close it
  click(kMore.x, kMore.y);
  click(kMore.x - 80, kMore.y + 215);
  EXPECT_TRUE(says("kernelscope-ode-1.png"));
}

}  // namespace
}  // namespace kernelscope
