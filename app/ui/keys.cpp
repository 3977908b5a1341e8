#include "app/ui/keys.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <array>

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr auto kBindings = std::to_array<KeyBinding>({
    {GLFW_KEY_RIGHT, false, kNextDemo, "→", "Next demo"},
    {GLFW_KEY_LEFT, false, kPreviousDemo, "←", "Previous demo"},
    {GLFW_KEY_D, false, kAskDemo, "D", "Search for a demo"},
    {GLFW_KEY_SPACE, false, kTogglePause, "Space", "Pause or resume"},
    {GLFW_KEY_N, false, kStep, "N", "Single step"},
    {GLFW_KEY_R, false, kRestart, "R", "Restart"},
    {GLFW_KEY_HOME, false, kResetView, "Home", "Reset the view"},
    {GLFW_KEY_K, false, kToggleKernel, "K", "Tuned or simple kernel"},
    {GLFW_KEY_G, false, kToggleDevice, "G", "GPU or CPU"},
    {GLFW_KEY_Y, false, kToggleVsync, "Y", "Vsync"},
    {GLFW_KEY_V, false, kVerify, "V", "Verify against the reference"},
    {GLFW_KEY_C, false, kToggleSource, "C", "Show or hide the source code"},
    {GLFW_KEY_E, false, kEditSource, "E", "Edit a live file, at the selected line"},
    {GLFW_KEY_F, false, kToggleFullscreen, "F", "Fullscreen"},
    {GLFW_KEY_TAB, false, kTogglePanels, "Tab", "Hide or show the panels"},
    {GLFW_KEY_S, false, kScreenshot, "S", "Screenshot, into the current folder"},
    {GLFW_KEY_M, false, kToggleRecording, "M", "Record a video, into the current folder"},
    {GLFW_KEY_O, true, kAskOpen, "Ctrl+O", "Open a file or preset (or drop one)"},
    {GLFW_KEY_S, true, kAskSavePreset, "Ctrl+S", "Save a preset"},
    {GLFW_KEY_E, true, kAskSaveResult, "Ctrl+E", "Save the result, at its full size"},
    {GLFW_KEY_C, true, kCopyCommandLine, "Ctrl+C", "Copy as a command line"},
    {GLFW_KEY_H, false, kToggleHelp, "H", "This help"},
    {GLFW_KEY_ESCAPE, false, kDismiss, "Esc", "Close the help or a message"},
    {GLFW_KEY_Q, true, kQuit, "Ctrl+Q", "Quit"},
});

}  // namespace

std::span<const KeyBinding> key_bindings() { return kBindings; }

std::optional<Command> command_for(const KeyPress& press, std::span<const DemoInfo> demos) {
  if ((press.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return std::nullopt;  // the desktop's own keys
  const bool with_control = (press.modifiers & GLFW_MOD_CONTROL) != 0;
  for (const KeyBinding& binding : kBindings) {
    if (binding.key != press.key || binding.with_control != with_control) continue;
    if (press.is_repeat && binding.command != kStep) return std::nullopt;
    return Command{binding.command};
  }
  if (press.is_repeat) return std::nullopt;
  if (press.key == GLFW_KEY_F1) return Command{kToggleHelp};
  if (press.key == GLFW_KEY_F11) return Command{kToggleFullscreen};
  const auto index = static_cast<std::size_t>(press.key - GLFW_KEY_1);
  if (press.key <= GLFW_KEY_9 && index < demos.size()) return Command{kSelectDemo, demos[index].name};
  return std::nullopt;
}

bool is_printable(const KeyPress& press) {
  const bool is_on_keypad = press.key >= GLFW_KEY_KP_0 && press.key <= GLFW_KEY_KP_ADD;
  return (press.key < GLFW_KEY_ESCAPE || is_on_keypad) && (press.modifiers & GLFW_MOD_CONTROL) == 0;
}

bool is_escape(const KeyPress& press) { return press.key == GLFW_KEY_ESCAPE; }

bool is_enter(const KeyPress& press) { return press.key == GLFW_KEY_ENTER || press.key == GLFW_KEY_KP_ENTER; }

}  // namespace kernelscope
