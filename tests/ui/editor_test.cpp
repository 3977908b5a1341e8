// Which editor the window starts, and how it tells it the line.
#include "app/window/editor.h"

#include <map>

#include "app/os/file.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;

/// Only the programs that a test installs are on the path.
class Editors : public InEmptyFolder {
 protected:
  void SetUp() override {
    for (const char* name : {"PATH", "VISUAL", "EDITOR", "TERMINAL"}) {
      if (const char* value = std::getenv(name)) saved_[name] = value;
      unsetenv(name);
    }
    setenv("PATH", folder().c_str(), 1);
  }

  void TearDown() override {
    for (const char* name : {"VISUAL", "EDITOR", "TERMINAL"}) unsetenv(name);
    for (const auto& [name, value] : saved_) setenv(name.c_str(), value.c_str(), 1);
  }

  void install(const Words& names) const {
    for (const std::string& name : names) {
      write_file(at(name), "#!/bin/sh\n");
      std::filesystem::permissions(at(name), std::filesystem::perms::owner_all);
    }
  }

  static Words command_for(const char* editor) {
    setenv("EDITOR", editor, 1);
    return editor_command("/a b.cu", 7);
  }

 private:
  std::map<std::string, std::string> saved_;
};

TEST_F(Editors, EachGetsTheLineInItsOwnWay) {
  install({"code", "subl", "kate", "emacs", "my own"});
  EXPECT_THAT(command_for("code --wait"), ElementsAre("code", "--wait", "--goto", "/a b.cu:7"));
  EXPECT_THAT(command_for("subl"), ElementsAre("subl", "/a b.cu:7"));
  EXPECT_THAT(command_for("kate"), ElementsAre("kate", "--line", "7", "/a b.cu"));
  EXPECT_THAT(command_for("'my own' -a=\"\" $HOME"), ElementsAre("my own", "-a=", "$HOME", "+7", "/a b.cu"));
  setenv("VISUAL", "emacs", 1);
  EXPECT_THAT(command_for("kate"), ElementsAre("emacs", "+7", "/a b.cu"));
}

TEST_F(Editors, OneForATerminalGetsOne) {
  install({"vim.basic", "emacs"});
  EXPECT_THAT([] { command_for("vim.basic"); }, testing::ThrowsMessage<Unavailable>(testing::HasSubstr("TERMINAL")));
  install({"gnome-terminal", "xterm"});
  EXPECT_THAT(command_for("vim.basic"), ElementsAre("gnome-terminal", "--", "vim.basic", "+7", "/a b.cu"));
  setenv("TERMINAL", "xterm", 1);
  EXPECT_THAT(command_for("emacs -nw"), ElementsAre("xterm", "-e", "emacs", "-nw", "+7", "/a b.cu"));
}

TEST_F(Editors, WithNoChoiceOneThatIsInstalledIsUsed) {
  EXPECT_THAT([] { command_for(""); }, testing::ThrowsMessage<Unavailable>(testing::HasSubstr("set VISUAL")));
  install({"nano", "gedit"});
  EXPECT_THAT(command_for(" "), ElementsAre("gedit", "+7", "/a b.cu"));
  EXPECT_THAT([] { command_for("gone -n"); }, testing::ThrowsMessage<Unavailable>(testing::HasSubstr("'gone'")));
}

}  // namespace
}  // namespace kernelscope
