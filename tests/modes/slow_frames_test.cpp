// The real window, given more input in one frame than ImGui can take at once.
#include "tests/support/desktop.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using SlowFrames = WithWindow;

Words move_mouse(int x, int y) { return {"mousemove", "--window", "WINDOW", std::to_string(x), std::to_string(y)}; }

TEST_F(SlowFrames, TheDialogGetsAWholeNameAndNoneOfItIsAShortcut) {
  std::filesystem::create_directory(at("inner"));
  open({"sine", "--size=640x480", "--style=points"});
  within_one_frame({{"key", "ctrl+s"},
                    {"type", "inner"},
                    {"key", "Return"},
                    {"type", "Room 1100 misspeltxx"},
                    {"key", "BackSpace", "BackSpace", "Return", "space"}});
  EXPECT_TRUE(says("Saved " + at("inner/Room 1100 misspelt.json").string()));
  EXPECT_TRUE(title_shows("paused"));
  EXPECT_TRUE(title_shows("- sine -"));
  EXPECT_EQ(times_said("Saved "), 1);  // S and M would have saved a screenshot and a video
}

TEST_F(SlowFrames, ClicksDragsAndTypedValuesKeepTheirOrder) {
  open({"sine", "--size=640x480", "--style=points"});
  const Words on_frequency = move_mouse(230, 123);
  const Words on_wires = move_mouse(195, 153);
  within_one_frame({on_frequency + Words{"keydown", "ctrl", "click", "1", "keyup", "ctrl"},
                    {"type", "12.5"},
                    {"key", "Return"},
                    on_wires + Words{"click", "1"},
                    move_mouse(450, 300) + Words{"mousedown", "3"} + move_mouse(500, 320) + Words{"mouseup", "3"}});
  EXPECT_THAT(command_line(), AllOf(HasSubstr("sine "), HasSubstr("--frequency=12.5 "), HasSubstr("--style=wires"),
                                    HasSubstr("--target=")));
  within_one_frame({{"key", "Home", "click", "4"}, move_mouse(20, 420)});
  EXPECT_THAT(command_line(), AllOf(HasSubstr("--eye="), Not(HasSubstr("--target="))));
}

}  // namespace
}  // namespace kernelscope
