#include "tests/support/desktop.h"

#include <csignal>

#include "app/io/image/picture_file.h"

namespace kernelscope {
namespace {

constexpr const char* kFramesPass = "0.35";  // seconds

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

VirtualDisplay::VirtualDisplay()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"}) {
  eventually([&] { return server_.out().ends_with('\n') || !server_.is_running(); });
  if (!server_.is_running()) throw std::runtime_error("Xvfb did not start: " + server_.err());
}

std::string VirtualDisplay::variable() const { return "DISPLAY=:" + first_line(server_.out()); }

void WithWindow::SetUp() {
  manager_ = std::make_unique<Process>(
      on_display({"HOME=" + at("home").string(), "openbox", "--sm-disable", "--startup", "echo ready"}));
  ASSERT_TRUE(eventually([&] { return manager_->out().ends_with("ready\n"); })) << manager_->err();
}

void WithWindow::open(const Words& arguments, const Words& program) {
  program_ = std::make_unique<Process>(on_display(program + arguments), folder());
  heard_ = 0;
  find_window();
}

void WithWindow::find_window() {
  ASSERT_TRUE(eventually([&] {
    window_ = first_line(drive({"search", "--onlyvisible", "--name", "kernelscope - "}));
    return !window_.empty() || !program_->is_running();
  }));
  ASSERT_TRUE(program_->is_running()) << program_->err();
  drive({"windowactivate", "--sync", "WINDOW"});
}

std::string WithWindow::drive(Words arguments) const {
  std::ranges::replace(arguments, std::string("WINDOW"), window_);
  return run_to_end(on_display(Words{"xdotool"} + arguments)).out;
}

void WithWindow::click(int x, int y) const { drag({x, y}, {x, y}); }

void WithWindow::drag(Position from, Position to, const std::string& button) const {
  const auto move = [](Position place) {
    return Words{"mousemove", "--window", "WINDOW", std::to_string(place.x), std::to_string(place.y)};
  };
  for (const Words& act : {move(from), Words{"mousedown", button}, move(to), Words{"mouseup", button}}) {
    drive(act + Words{"sleep", kFramesPass});
  }
}

void WithWindow::within_one_frame(const std::vector<Words>& commands) const {
  const pid_t id = std::stoi(drive({"getwindowpid", "WINDOW"}));
  ASSERT_EQ(kill(id, SIGSTOP), 0);
  for (const Words& command : commands) drive(command);
  ASSERT_EQ(kill(id, SIGCONT), 0);
}

void WithWindow::answer_dialog(const std::string& keys, const std::string& path) const {
  press(keys);
  drive({"type", path});
  press("Return");
}

testing::AssertionResult WithWindow::title_shows(const std::string& text) const {
  std::string title;
  const auto shows = [&] { return (title = drive({"getwindowname", "WINDOW"})).find(text) != std::string::npos; };
  return eventually(shows) ? testing::AssertionSuccess() : testing::AssertionFailure() << "the title is " << title;
}

testing::AssertionResult WithWindow::says(const std::string& text) {
  std::size_t found = std::string::npos;
  eventually(
      [&] { return (found = program_->err().find(text, heard_)) != std::string::npos || !program_->is_running(); });
  if (found == std::string::npos) return testing::AssertionFailure() << "it said: " << program_->err().substr(heard_);
  heard_ = found + text.size();
  return testing::AssertionSuccess();
}

int WithWindow::times_said(const std::string& text) const {
  const std::string said = program_->err();
  int times = 0;
  for (std::size_t at = said.find(text); at != std::string::npos; at = said.find(text, at + 1)) ++times;
  return times;
}

std::string WithWindow::command_line() {
  press("ctrl+c");
  EXPECT_TRUE(says("Copied: "));
  return run_to_end(on_display({"xclip", "-out", "-selection", "clipboard"})).out;
}

Picture WithWindow::screenshot() {
  press("s");
  EXPECT_TRUE(says("Saved "));
  return read_picture(first_line(program_->err().substr(heard_)));
}

int WithWindow::quit() {
  press("ctrl+q");
  return eventually([&] { return !program_->is_running(); }) ? program_->wait() : -1;
}

}  // namespace kernelscope
