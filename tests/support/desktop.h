// A private X server with a window manager, and kernelscope's window on it.
#pragma once

#include "tests/support/program.h"

namespace kernelscope {

class VirtualDisplay {
 public:
  VirtualDisplay();
  /// "DISPLAY=:N"
  [[nodiscard]] std::string variable() const;

 private:
  Process server_;
};

class WithWindow : public WithProgram {
 protected:
  void SetUp() override;

  /// Returns once the window has drawn and has the keyboard.
  void open(const Words& arguments, const Words& program = {KERNELSCOPE_PROGRAM});
  /// Takes the focus again, as after the window has been made anew.
  void find_window();
  /// Runs xdotool; WINDOW stands for the window's id.
  std::string drive(Words arguments) const;  // NOLINT(modernize-use-nodiscard): most commands print nothing
  void press(const std::string& keys) const { drive({"key", keys}); }
  /// Slowly enough for a window at a few frames a second to see each state.
  void click(int x, int y) const;
  void drag(Position from, Position to, const std::string& button = "1") const;
  /// Stops the program while xdotool runs each of `commands`, so that one frame finds all of that input waiting.
  void within_one_frame(const std::vector<Words>& commands) const;
  /// Opens the file dialog with `keys`, types `path` and confirms it.
  void answer_dialog(const std::string& keys, const std::string& path) const;

  [[nodiscard]] testing::AssertionResult title_shows(const std::string& text) const;
  /// Each call looks only past what the call before found.
  testing::AssertionResult says(const std::string& text);
  [[nodiscard]] int times_said(const std::string& text) const;
  /// By Ctrl+C, from the clipboard.
  std::string command_line();
  /// By the window's own key.
  Picture screenshot();
  /// By Ctrl+Q; returns the exit status.
  int quit();

  [[nodiscard]] Words on_display(const Words& command) const { return Words{display_.variable()} + command; }

 private:
  VirtualDisplay display_;
  std::unique_ptr<Process> manager_;
  std::unique_ptr<Process> program_;

  std::string window_;
  std::size_t heard_ = 0;
};

}  // namespace kernelscope
