#include <algorithm>

#include "app/ui/parts.h"

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr float kGroupGap = 18;
constexpr float kRightGroupWidth = 372;
constexpr float kShortRightGroupWidth = 204;
constexpr float kWholeWidth = 904;

void action(const char* text, Command::Kind kind, const char* help, Commands& commands, bool is_on = false) {
  if (chip(text, is_on)) commands.push_back({kind});
  tooltip(help);
}

/// Two chips, of which one is on; clicking the other toggles.
void two_way_switch(const char* first, const char* second, bool is_first, Command::Kind toggle, const std::string& help,
                    Commands& commands) {
  if (chip(first, is_first) && !is_first) commands.push_back({toggle});
  tooltip(help);
  ImGui::SameLine(0, scaled(2));
  if (chip(second, !is_first) && is_first) commands.push_back({toggle});
  tooltip(help);
}

void draw_capture_buttons(const Status& status, Commands& commands) {
  ImGui::SameLine();
  action("Screenshot", kScreenshot, "Save the window as a PNG in the current folder (S)", commands);
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Text, status.is_recording ? kErrorColor : kTextColor);
  action(status.is_recording ? "Stop###record" : "Record###record", kToggleRecording,
         "Record the view as an MP4 in the current folder, at 60 frames a second (M)", commands);
  ImGui::PopStyleColor();
}

}  // namespace

void draw_toolbar(const Status& status, bool shows_source, Area area, Commands& commands) {
  const Pane pane("toolbar", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  const Frame& frame = status.runner->frame();
  action("Pause", kTogglePause, "Pause or resume (Space)", commands, status.is_paused);
  ImGui::SameLine();
  action("Step", kStep, "Advance by one frame (N)", commands);
  ImGui::SameLine();
  action("Restart", kRestart, "Start again with these settings (R)", commands);

  ImGui::SameLine(0, scaled(kGroupGap));
  ImGui::BeginDisabled(!status.runner->info().has_two_kernels);
  two_way_switch("Tuned", "Simple", frame.kernel == Kernel::kTuned, kToggleKernel,
                 "The fast kernel, or the plain one to read first (K)", commands);
  ImGui::EndDisabled();
  ImGui::SameLine(0, scaled(kGroupGap));
  const std::string& why_no_gpu = cuda_inventory().why_none;
  ImGui::BeginDisabled(!why_no_gpu.empty());
  two_way_switch("GPU", "CPU", frame.device.is_gpu(), kToggleDevice,
                 why_no_gpu.empty() ? "Where the kernels run; the CPU gets smaller sizes (G)" : "No GPU: " + why_no_gpu,
                 commands);
  ImGui::EndDisabled();
  // In a narrow window some buttons give way to Help, which lists their keys.
  const bool is_wide = area.size.x >= scaled(kWholeWidth);
  if (is_wide) {
    ImGui::SameLine(0, scaled(kGroupGap));
    action("Vsync", kToggleVsync, "Hold the frame rate to the display's (Y)", commands, status.has_vsync);
  }

  ImGui::SameLine();
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), area.size.x - scaled(is_wide ? kRightGroupWidth : kShortRightGroupWidth)));
  action("Source", kToggleSource, "Show or hide the kernels' source code (C)", commands, shows_source);
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Text, kAccentColor);
  action("Verify", kVerify, "Check what is on screen against the independent reference (V)", commands);
  ImGui::PopStyleColor();
  if (is_wide) draw_capture_buttons(status, commands);
  ImGui::SameLine();
  action("Help", kToggleHelp, "Keys and gestures (H)", commands);
}

}  // namespace kernelscope
